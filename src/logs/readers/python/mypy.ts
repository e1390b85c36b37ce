import type { Line } from "../../line.ts";
import { type Diagnostic, Diagnostics } from "../diagnostics.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";

const ERROR = /^([^\s:]+\.pyi?)(?::(\d{1,9}(?::\d{1,9})?)(?::\d+:\d+)?)?: error:(?: (.*))?$/;
const CODE = /(?:^| )\[([a-z-]+)\]$/;
const MAX_WRAPPED_LINES = 10;

export const mypy: Reader = {
  tool: "mypy",
  starts: [],
  contains: [": error:"],
  open: (report) => new MypyReader(report),
};

class MypyReader implements OpenReader {
  readonly #report: Report;
  readonly #diagnostics: Diagnostics;
  /** `--pretty` wraps a message. Only an error code at the end shows that the next lines were part of it. */
  #open: (Pick<Diagnostic, "path" | "position"> & { lines: string[] }) | null = null;

  constructor(report: Report) {
    this.#report = report;
    this.#diagnostics = new Diagnostics(report);
  }

  read({ text, indent }: Line): boolean {
    const [, path, position, message = ""] = ERROR.exec(text.slice(indent)) ?? [];
    if (path !== undefined) {
      this.close();
      this.#open = { path, position, lines: [message] };
      this.#report.highlight("failure");
    } else if (indent > 0 || text.includes(": note:")) this.close();
    else this.#open?.lines.push(text);
    if (CODE.test(text) || (this.#open?.lines.length ?? 0) > MAX_WRAPPED_LINES) this.close();
    return this.#open !== null;
  }

  close(): void {
    if (!this.#open) return;
    const { path, position, lines } = this.#open;
    this.#open = null;
    const whole = lines.join(" ");
    const code = CODE.exec(whole);
    const message = code ? whole.slice(0, code.index).trim() : (lines[0] ?? "");
    this.#diagnostics.error({ path, position, rule: code?.[1] ?? "error", message });
  }
}
