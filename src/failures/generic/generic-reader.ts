import type { Failure, FailureKind } from "../../core/failure.ts";
import { CappedMap } from "../capped-map.ts";
import type { Role } from "../excerpt.ts";
import { MAX_FAILURES, publish } from "../findings.ts";
import type { Line } from "../line.ts";
import { checkoutPath, locationOf, mentionsLibrary, normaliseMessage } from "../normalise.ts";
import { redact } from "../redact.ts";
import { detach, digest } from "../text.ts";
import { Cause } from "./cause.ts";
import { ERROR, HARMLESS, HEADLINE, isAlarming, isVague } from "./wording.ts";

const DIAGNOSTIC =
  /^(?:\[ERROR\] )?((?:[A-Z]:)?[^\s:()]+\.[A-Za-z]\w{0,7})(?::(\d{1,9})(?::\d+)?(?::| -)|:?[([](\d{1,9}),\d+[)\]]:?) (.+)/;
const FRAME = /^(?:at |--> |File ")/;
const FRAME_LOCATION = /([^\s("]+\.[A-Za-z]\w{0,7})(?::|", line )(\d{1,9})/;
const WORKFLOW_COMMAND = /^::error(?: [^:]*(?::[^:]+)*)?::/;
const FRAME_REACH = 20;
const FILE_HEADING = /^\S+\.[A-Za-z]\w{0,7}$/;
/** javac names the symbol only on a later line, so the message alone would stand for every missing name. */
const SUBJECT_FOLLOWS = /cannot find symbol$/;
const SUBJECT = /^(?:\[ERROR\] +)?symbol: /;

/**
 * Reads a step whose tool no reader knows. Each diagnostic with a place in the source is a failure. All other
 * error lines make one failure together, so two steps never match on one line that they happen to share.
 */
export class GenericReader {
  readonly #diagnostics = new CappedMap<Failure>(MAX_FAILURES);
  readonly #evidence = new CappedMap<true>(4 * MAX_FAILURES);
  readonly #cause = new Cause();
  #headline: string | null = null;
  #frame: string | null = null;
  #pythonFrame: string | null = null;
  #frameReach = 0;
  #continues = false;
  #previous = "";
  #lastUnindented = "";

  /** Returns what the line is worth to the excerpt. */
  read(line: Line): Role | null {
    if (line.text === "") return null;
    if (line.indent > 0 || this.#continues || this.#frameReach > 0) this.#readContext(line);
    const role = line.marker === "error" || isAlarming(line.text) ? this.#readAlarming(line) : null;
    if (role === null) this.#cause.ordinary(line);
    this.#previous = line.text;
    if (line.indent === 0) this.#lastUnindented = line.text;
    return role;
  }

  kind(): FailureKind {
    return this.#cause.kind();
  }

  failures(): Failure[] {
    const diagnostics = this.#diagnostics.values();
    if (this.#headline === null) return diagnostics;
    const lines = this.#evidence.entries().map(([line]) => line);
    const [, path, line] = FRAME_LOCATION.exec(this.#frame ?? "") ?? [];
    const rest = publish("output", {
      identity: digest(JSON.stringify([lines, diagnostics.map(({ id }) => id)]), 16),
      message: this.#headline,
      test: null,
      location: path === undefined ? null : locationOf(path, line),
    });
    return [...diagnostics, rest];
  }

  #readAlarming({ text, indent, marker }: Line): Role | null {
    if (marker !== null && marker !== "error") return null;
    const body = text.slice(indent).replace(WORKFLOW_COMMAND, "");
    const isAnnotated = marker === "error" || body.length < text.length - indent;
    if (!isAnnotated && HARMLESS.test(body)) {
      // pip gives the reason for a failed download only in its warnings.
      return /^WARNING: Retrying/.test(body) && this.#cause.blamesOutside(body, marker) ? "hint" : null;
    }

    const diagnostic = indent === 0 && !/: (?:note|info)\b/.test(body) ? DIAGNOSTIC.exec(body) : null;
    const isOutside = !diagnostic && this.#cause.blamesOutside(body, marker);
    if (!isAnnotated && !isOutside && !diagnostic && !ERROR.test(body)) {
      this.#cause.ordinary({ text, indent, marker });
      return "hint";
    }

    if (diagnostic && !SUBJECT_FOLLOWS.test(body)) {
      const [, path = "", line, otherLine, message = ""] = diagnostic;
      const subject = normaliseMessage(message);
      if (isVague(subject)) return "error";
      const identity = `${checkoutPath(path)}: ${subject}`;
      const location = locationOf(path, line ?? otherLine);
      const failure = publish("diagnostic", { identity, message, test: null, location });
      this.#diagnostics.set(failure.id, failure);
      this.#cause.error(body, true);
      return "error";
    }

    const normalised = normaliseMessage(body);
    if (!isOutside && isVague(normalised)) return "error";
    if (!isOutside) this.#cause.error(body, diagnostic !== null);
    this.#note(normalised);
    if (indent > 0) this.#noteHeadings();
    if (this.#headline === null || isOutside || HEADLINE.test(body)) this.#headline = detach(body);
    this.#continues = body.endsWith(":");
    this.#frameReach = FRAME_REACH;
    if (this.#pythonFrame !== null) this.#noteFrame(this.#pythonFrame);
    return "error";
  }

  /** One message, such as "Expected values to be equal:", can stand for many faults. Where it arose tells them apart. */
  #readContext({ text, indent }: Line): void {
    if (!this.#continues && this.#frameReach === 0 && !text.startsWith('File "', indent)) return;
    const body = text.slice(indent);
    if (this.#continues || SUBJECT.test(body)) this.#note(normaliseMessage(body));
    this.#continues = false;
    if (this.#frameReach > 0) this.#frameReach--;
    if (!FRAME.test(body) || mentionsLibrary(body)) return;
    // Python prints the innermost frame last, and before the message.
    if (body.startsWith("File")) this.#pythonFrame = body;
    else this.#noteFrame(body);
  }

  /** An indented error belongs to the test or the file that is named above it. */
  #noteHeadings(): void {
    if (this.#previous.endsWith(":")) this.#note(normaliseMessage(this.#previous));
    if (FILE_HEADING.test(this.#lastUnindented)) this.#note(checkoutPath(this.#lastUnindented));
  }

  #noteFrame(frame: string): void {
    this.#note(normaliseMessage(frame));
    this.#frame = detach(frame);
    this.#pythonFrame = null;
    this.#frameReach = 0;
  }

  #note(normalised: string): void {
    this.#evidence.set(detach(redact(normalised)), true);
  }
}
