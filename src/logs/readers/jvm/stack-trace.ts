import { locationOf } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";

const FRAME = /^(?:at )?(?:[\w.@-]*\/){0,2}([\w.$]+)\.([^.(]+)\(([\w$-]+\.\w+):(\d{1,9})\)$/;
const MAX_LINES = 80;
const ENOUGH_MESSAGE_CHARS = 200;

/** A parameter that has no `toString` shows its address in the test's name. */
export function stableName(name: string): string {
  if (!name.includes("@") && !name.includes("$$Lambda")) return name;
  return name.replace(/\$\$Lambda[$\d]*\/(?:0x)?[\da-f]+/g, "$$$$Lambda").replace(/@[\da-f]{5,8}\b/g, "");
}

/** Reads the exception that follows the name of a failed test. */
export class StackTrace {
  readonly failure: FoundFailure;
  /** The frame that gave the location. */
  frame: { className: string; method: string } | null = null;
  readonly #report: Report;
  #lines = 0;
  #inFrames = false;

  constructor(test: string, report: Report) {
    this.failure = failedTest(stableName(test));
    this.#report = report;
  }

  /** Returns false once later lines have nothing to add. */
  read(body: string): boolean {
    const { failure } = this;
    const [, className, method = "", file, line] = FRAME.exec(body) ?? [];
    this.#inFrames ||= className !== undefined || body.startsWith("at ");
    if (!this.#inFrames && body !== "" && failure.message.length < ENOUGH_MESSAGE_CHARS)
      failure.message = detach(`${failure.message} ${body}`.trimStart());
    if (className === undefined || !this.#isOfTest(className, method)) return ++this.#lines < MAX_LINES;

    const folder = className.slice(0, className.lastIndexOf(".") + 1).replaceAll(".", "/");
    failure.location = locationOf(detach(folder + file), line);
    this.frame = { className: detach(className), method: detach(method) };
    this.#report.highlight("detail");
    return false;
  }

  #isOfTest(className: string, method: string): boolean {
    const outerClass = className.slice(className.lastIndexOf(".") + 1).split("$")[0];
    const words = this.failure.identity.split(/[^\w]+/);
    return words.includes(outerClass ?? "") || (words.includes(method) && /Test|Spec|IT$/.test(className));
  }
}
