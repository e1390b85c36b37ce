import type { Line } from "../../line.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { type NodeFailure, NodeRun } from "./node-run.ts";

const RESULT = /^(not )?ok \d+ - (.*?)( # (?:SKIP|TODO|EXPECTED FAILURE)\b.*)?$/;
const FIELD = /^(location|failureType|error): ['"`]?(.*?)['"`]?$/;
const SUBTEST = "# Subtest: ";
const LEVEL = 4;

/** `node --test --test-reporter=tap`, which is also the default before Node 23 when there is no terminal. */
export const nodeTap: Reader = {
  tool: "node:test",
  starts: ["# ", "ok ", "not ok "],
  open: (report) => new NodeTapReader(report),
};

class NodeTapReader implements OpenReader {
  readonly #report: Report;
  readonly #run: NodeRun;
  #announcesSubtests = false;
  /** Only node:test gives a failure a type. What other TAP producers print is for `tap.ts`. */
  #open: (NodeFailure & { fieldIndent: number; failureType: string | null }) | null = null;
  #messageIsOnNextLine = false;

  constructor(report: Report) {
    this.#report = report;
    this.#run = new NodeRun(report);
  }

  read({ text, indent }: Line): boolean {
    if (!this.#announcesSubtests && text[indent] !== "#") return false;
    const body = text.slice(indent);
    if (this.#readField(body, indent)) return true;
    this.close();

    if (body.startsWith(SUBTEST)) {
      this.#announcesSubtests = true;
      this.#run.enter(indent / LEVEL, unescaped(body.slice(SUBTEST.length)));
    } else if (body.startsWith("# ")) {
      this.#run.noteCrash(text);
      this.#run.noteTotal(text);
    } else if (this.#announcesSubtests) this.#readResult(body, indent);
    return this.#open !== null;
  }

  close(): void {
    if (this.#open?.failureType && this.#open.failureType !== "subtestsFailed") this.#run.fail(this.#open);
    this.#open = null;
    this.#messageIsOnNextLine = false;
  }

  #readResult(body: string, indent: number): void {
    const [, failed, title, directive] = RESULT.exec(body) ?? [];
    const name = title === undefined ? null : this.#run.leave(indent / LEVEL, unescaped(title), !directive);
    if (name === null) return;
    const crash = this.#run.takeCrash();
    if (directive) this.#report.outcome(name, "skipped");
    else if (!failed) this.#report.outcome(name, "passed");
    else {
      this.#open = {
        name,
        crash,
        declaredAt: null,
        message: "",
        fieldIndent: indent + 2,
        failureType: null,
      };
      this.#report.highlight("failure");
    }
  }

  /** False once the YAML block under a failure is over. */
  #readField(body: string, indent: number): boolean {
    const open = this.#open;
    if (!open) return false;
    if (body === "") return true;
    if (indent < open.fieldIndent || (indent === open.fieldIndent && body === "...")) return false;
    if (this.#messageIsOnNextLine) {
      open.message = body;
      this.#messageIsOnNextLine = false;
    } else if (indent === open.fieldIndent) {
      const [, field, value = ""] = FIELD.exec(body) ?? [];
      if (field === "location") open.declaredAt = value.replaceAll("\\\\", "\\");
      else if (field === "failureType") open.failureType = value;
      else if (field === "error" && value === "|-") this.#messageIsOnNextLine = true;
      else if (field === "error") open.message = value;
    }
    return true;
  }
}

function unescaped(title: string): string {
  return title.replace(/\\([\\#])/g, "$1");
}
