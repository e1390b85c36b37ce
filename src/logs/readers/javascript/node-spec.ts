import { CappedMap } from "../../capped-map.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { type NodeFailure, NodeRun } from "./node-run.ts";

const RESULT = /^([▶✔✖⚠﹣]) (.*?)(?: \((\d+(?:\.\d+)?)ms\)( # .*)?| (# (?:SKIP|TODO)))?$/;
const SCRIPT_RESULT = /^✔ \S+\.[cm]?[jt]sx? /;
const MAX_REMEMBERED = 5000;

/** The default reporter of `node --test`: a tree of results, the totals, then each failure again in full. */
export const nodeSpec: Reader = {
  tool: "node:test",
  starts: ["▶ ", "✔ ", "✖ ", "⚠ ", "﹣ ", "ℹ ", "test at "],
  contains: ["Error"],
  open: (report) => new SpecReader(report),
};

class SpecReader implements OpenReader {
  readonly #report: Report;
  readonly #run: NodeRun;
  /** The closing list omits a test's parents. Its line in the tree, duration included, is the link to them. */
  #failedInTree = new CappedMap<(NodeFailure & { certain: boolean })[]>(MAX_REMEMBERED);
  #lastFailedName = "";
  #inClosingList = false;
  #declaredAt: string | null = null;
  #awaitingMessage: NodeFailure | null = null;

  constructor(report: Report) {
    this.#report = report;
    this.#run = new NodeRun(report);
  }

  read({ text, indent }: Line): boolean {
    if (this.#isPlainPass(text, indent)) {
      this.#run.pass(indent / 2);
      return false;
    }
    const body = text.slice(indent);
    if (this.#awaitingMessage) {
      if (body === "") return true;
      this.#run.fail({ ...this.#awaitingMessage, message: body });
      this.#awaitingMessage = null;
    } else if (text === "✖ failing tests:") this.#inClosingList = true;
    else if (text.startsWith("test at ")) this.#declaredAt = text.slice("test at ".length);
    else if (text.startsWith("ℹ ")) this.#run.noteTotal(text);
    else this.#readResult(body, indent);
    return this.#awaitingMessage !== null;
  }

  /** A run that was killed has no closing list. */
  close(): void {
    if (this.#awaitingMessage) this.#run.fail(this.#awaitingMessage);
    if (this.#inClosingList) return;
    for (const failure of this.#failedInTree.values().flat()) if (failure.certain) this.#run.fail(failure);
  }

  /** At the top level a file's name may stand in for a test's, and is not counted. */
  #isPlainPass(text: string, indent: number): boolean {
    if (text[indent] !== "✔" || this.#report.isWatching || this.#awaitingMessage || this.#inClosingList)
      return false;
    return indent > 0 || !SCRIPT_RESULT.test(text);
  }

  #readResult(body: string, indent: number): void {
    const [, symbol, title = "", duration, directive, bareDirective] = RESULT.exec(body) ?? [];
    if (symbol === undefined) {
      if (indent === 0) this.#run.noteCrash(body);
      return;
    }
    const skipped = symbol === "﹣" || directive !== undefined || bareDirective !== undefined;
    if (this.#inClosingList) {
      if (indent > 0) return;
      if (this.#readListed(body, title, symbol === "✖" && !skipped)) return;
      this.#inClosingList = false;
      this.#failedInTree = new CappedMap(MAX_REMEMBERED);
    }
    if (symbol === "▶" && duration === undefined) {
      this.#run.enter(indent / 2, title);
      return;
    }

    const name = this.#run.leave(indent / 2, title, !skipped && duration !== undefined);
    const crash = this.#run.takeCrash();
    if (name === null) return;
    if (skipped) this.#report.outcome(name, "skipped");
    else if (symbol === "✔" && duration !== undefined) this.#report.outcome(name, "passed");
    else if (symbol === "✖") this.#remember(body, { name, crash, declaredAt: null, message: "" }, duration);
  }

  /** False when the line is not part of the closing list, and so begins another run. */
  #readListed(body: string, title: string, failed: boolean): boolean {
    const declaredAt = this.#declaredAt;
    this.#declaredAt = null;
    const inTree = this.#failedInTree.get(body)?.shift();
    if (declaredAt === null && inTree === undefined) return false;
    if (failed) {
      this.#awaitingMessage = { name: title, crash: null, message: "", ...inTree, declaredAt };
      this.#report.highlight("failure");
    }
    return true;
  }

  #remember(body: string, failure: NodeFailure, duration: string | undefined): void {
    // Other tools print a cross too, but not with a duration in microseconds.
    const isNode = /\.\d{3}/.test(duration ?? "");
    const failedThroughChild = this.#lastFailedName.startsWith(`${failure.name} > `);
    this.#lastFailedName = failure.name;
    const namesakes = this.#failedInTree.get(body) ?? [];
    if (namesakes.length < 100)
      namesakes.push({ ...failure, name: detach(failure.name), certain: isNode && !failedThroughChild });
    this.#failedInTree.set(detach(body), namesakes);
  }
}
