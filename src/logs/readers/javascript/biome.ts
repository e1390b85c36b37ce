import type { Line } from "../../line.ts";
import { type Diagnostic, Diagnostics } from "../diagnostics.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";

const RULE = String.raw`(?:lint|assist|suppressions)/[\w/]+|format|parse|organizeImports|deserialize|plugin`;
const HEADER = new RegExp(String.raw`^(\S[^:]*?)(?::(\d{1,9}:\d{1,9}))? (${RULE}) (?: [A-Z]+ {2})?━+$`);
const ANNOTATION = new RegExp(
  String.raw`^::(error|warning) title=(${RULE}),file=([^,]+),line=(\d{1,9}),endLine=\d+,col=(\d{1,9}),endColumn=\d+::(.*)`,
);

/** The default reporter, and the GitHub one as the command prints it. */
export const biome: Reader = {
  tool: "biome",
  starts: ["::error title=", "::warning title=", "× Some ", "✖ Some "],
  contains: [" ━━"],
  open: (report) => new BiomeReader(report),
};

class BiomeReader implements OpenReader {
  readonly #report: Report;
  readonly #diagnostics: Diagnostics;
  /** Its severity and message follow after a blank line. */
  #header: Omit<Diagnostic, "message"> | null = null;

  constructor(report: Report) {
    this.#report = report;
    this.#diagnostics = new Diagnostics(report);
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    if (this.#header) {
      if (body === "") return true;
      const diagnostic = { ...this.#header, message: body.slice(2) };
      if (/^[×✖] /.test(body)) this.#error(diagnostic);
      else if (/^[!⚠] /.test(body)) this.#diagnostics.hold(diagnostic);
      this.#header = null;
    } else if (body.startsWith("::")) this.#readAnnotation(body);
    else if (body.startsWith("Some warnings were emitted", 2)) this.#diagnostics.release();
    else {
      const [, path, position, rule = ""] = HEADER.exec(body) ?? [];
      if (path === undefined) return false;
      this.#header = { path, position, rule };
      this.#report.highlight("detail");
    }
    return this.#header !== null;
  }

  #readAnnotation(body: string): void {
    const [, severity, rule = "", path, line, column, message = ""] = ANNOTATION.exec(body) ?? [];
    if (path === undefined) return;
    const diagnostic = { path, position: `${line}:${column}`, rule, message };
    if (severity === "error") this.#error(diagnostic);
    else this.#diagnostics.hold(diagnostic);
  }

  #error(diagnostic: Diagnostic): void {
    if (diagnostic.rule === "format") this.#diagnostics.unformatted(diagnostic.path);
    else this.#diagnostics.error(diagnostic);
    this.#report.highlight("failure");
  }
}
