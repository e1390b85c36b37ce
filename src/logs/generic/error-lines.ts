import type { Failure } from "../../core/failure.ts";
import { shortHash } from "../../core/text.ts";
import { CappedMap } from "../capped-map.ts";
import { ShapeCounter } from "../excerpt/shape.ts";
import { MAX_FAILURES, publish } from "../findings.ts";
import { checkoutPath, locationOf, normaliseMessage } from "../normalise.ts";
import { detach } from "../text.ts";
import { causeOf, DISK_FULL } from "./cause.ts";
import { siblingsAmong } from "./siblings.ts";
import { isBrokenDownload } from "./transfer.ts";
import { BLAMES_CODE, FAILED_TEST, HEADLINE, isVague } from "./wording.ts";

/** A path, a line, perhaps a column, and a message. */
export const DIAGNOSTIC: RegExp =
  /^(?:\[(?:ERROR|error)\] |e: )?((?:[A-Z]:|file:\/\/)?[^\s:()]+\.[A-Za-z]\w{0,7})(?::(\d{1,9})(?::\d+(?:-\d+)?)?(?::| -)|:? ?[([](\d{1,9})(?:, ?\d+)?[)\]]:?) (.+)/;
const FRAME_LOCATION = /(?<![^\s("])([^\s("]+\.[A-Za-z]\w{0,7})(?::|", line )(\d{1,9})/;
const SUBJECT_FOLLOWS = /cannot find symbol$/;
/** The web page writes this before an action's error, where the log itself has a marker. */
const ERROR_LABELS = /^(?:Error: )+/;
const MAX_PENDING = 500;
const MAX_LATE = 50;
/** More lines that differ only in their numbers add nothing, and to normalise one costs more than to read fifty. */
const MAX_OF_A_SHAPE = 1000;

export interface ErrorLine {
  body: string;
  /** Headings above it and details below it. */
  context: string[];
  /** The innermost frame that is not a library's. */
  frame: string | null;
  isDiagnostic: boolean;
}

/**
 * Makes failures of the error lines of a step. Each diagnostic with a place in the source is one, and so is each
 * test that is named as failed. All other error lines make one failure together, so two steps never match on one
 * line that they happen to share. Only siblings, such as `FAIL a` and `FAIL b`, make one each, and the other lines
 * are part of every one. Lines are put by until needed: most steps pass, or have a reader.
 */
export class ErrorLines {
  readonly #named = new CappedMap<Failure>(MAX_FAILURES);
  readonly #errors = new CappedMap<{ error: ErrorLine; line: string; hash: bigint }>(4 * MAX_FAILURES);
  readonly #shapes = new ShapeCounter();
  #pending: ErrorLine[] = [];
  #late: ErrorLine[] = [];
  #lateSource = "";
  #headline: ErrorLine | null = null;
  #hasTests = false;
  #blamesCode = false;
  #blamesOnlyOutside = true;
  #blamesDisk = false;

  /** `source` is given for a line that could by itself be why the step failed. */
  add(error: ErrorLine, source: string | null): void {
    if (this.#shapes.add(error.body) >= MAX_OF_A_SHAPE) return;
    if (this.#pending.length === MAX_PENDING) this.#takePending();
    this.#pending.push(error);
    // Another task's errors may come earlier or later, as the tasks happen to be scheduled.
    if (source !== "" && source !== this.#lateSource) return;
    if (this.#late.push(error) > MAX_LATE) this.#late.shift();
  }

  /** A reader has recognised a line of this source. */
  forgetLateErrors(source: string): void {
    if (this.#late.length > 0) this.#late = [];
    this.#lateSource = source;
  }

  /** The errors that came after everything that the readers knew, as one failure that is bound to theirs. */
  lateFailure(recognised: Failure[]): Failure | null {
    const late = new ErrorLines();
    late.#pending = this.#late.filter(
      ({ body }) => !recognised.some(({ message }) => overlaps(body, message)),
    );
    const { failures } = late.result();
    const last = failures.at(-1);
    const identity = shortHash(JSON.stringify([...failures, ...recognised].map(({ id }) => id)));
    return last ? { ...last, id: `output ${identity}` } : null;
  }

  result(): { failures: Failure[]; blamesCode: boolean } {
    this.#takePending();
    const named = this.#named.values();
    const blamesCode = this.#blamesCode;
    // The other lines are then the tests' own messages, which change while a test goes on failing.
    if (this.#headline === null || this.#hasTests) return { failures: named, blamesCode };
    return { failures: [...named, ...this.#unnamed(this.#headline, named)], blamesCode };
  }

  /** An identity is the exclusive or of its parts, so the last of several siblings keeps the one that it had. */
  #unnamed(headline: ErrorLine, named: Failure[]): Failure[] {
    const errors = this.#errors.values();
    const siblings = siblingsAmong(errors.map(({ line }) => line));
    const others = errors.filter(({ line }) => !siblings.has(line));
    const combined = (parts: typeof errors): bigint =>
      parts.reduce((all, { hash }) => all ^ hash, hashOf(JSON.stringify(named.map(({ id }) => id))));
    // Beside an exception, or outnumbered, they are more likely chatter than the failure.
    if (
      siblings.size === 0 ||
      others.length > siblings.size ||
      others.some(({ error }) => HEADLINE.test(error.body))
    )
      return [unnamedFailure(headline, combined(errors))];
    const shared = combined(others);
    return errors
      .filter(({ line }) => siblings.has(line))
      .map(({ error, hash }) => unnamedFailure(error, shared ^ hash));
  }

  /** The disk was full, or every error is a network's that the step went on from. */
  blamesSurroundings(): boolean {
    return this.#blamesDisk || this.#blamesOnlyOutside;
  }

  #takePending(): void {
    for (const error of this.#pending) this.#take(error);
    this.#pending = [];
  }

  #take(error: ErrorLine): void {
    const { body, context, frame, isDiagnostic } = error;
    const isOutside = this.#blamesOnlyOutside && !isDiagnostic && causeOf(body) !== null;
    this.#blamesOnlyOutside = isOutside;
    this.#blamesDisk ||= DISK_FULL.test(body);
    if (isDiagnostic && !SUBJECT_FOLLOWS.test(body)) {
      this.#takeDiagnostic(body);
      return;
    }
    this.#blamesCode ||= isDiagnostic || BLAMES_CODE.test(body);
    const test = FAILED_TEST.exec(body)?.find((group, index) => index > 0 && group !== undefined);
    if (test !== undefined && !isVague(test)) {
      this.#hasTests = true;
      this.#blamesCode = true;
      this.#name("test", { identity: normaliseMessage(test), message: body, test: null, location: null });
      return;
    }
    const line = detach(normaliseMessage(body.replace(ERROR_LABELS, "")));
    const key = [line, ...[...context, frame ?? ""].map(normaliseMessage)].join("\n");
    if (!this.#errors.get(key)) this.#errors.set(key, { error, line, hash: hashOf(key) });
    if (this.#headline === null || HEADLINE.test(body)) this.#headline = error;
  }

  #takeDiagnostic(body: string): void {
    const [, path = "", line, otherLine, message = ""] = DIAGNOSTIC.exec(body) ?? [];
    if (isVague(message)) return;
    // A script that dies of the network says where it was, and is no more at fault for that.
    const isOutside = /^in [`']/.test(message) ? causeOf(message) !== null : isBrokenDownload(message);
    this.#blamesCode ||= !isOutside;
    const identity = `${checkoutPath(path)}: ${normaliseMessage(message)}`;
    this.#name("diagnostic", {
      identity,
      message,
      test: null,
      location: locationOf(path, line ?? otherLine),
    });
  }

  #name(...found: Parameters<typeof publish>): void {
    const failure = publish(...found);
    this.#named.set(failure.id, failure);
  }
}

function hashOf(text: string): bigint {
  return BigInt(`0x${shortHash(text)}`);
}

function unnamedFailure({ body, frame }: ErrorLine, hash: bigint): Failure {
  const [, path, line] = FRAME_LOCATION.exec(frame ?? "") ?? [];
  const location = path === undefined ? null : locationOf(path, line);
  return publish("output", {
    identity: hash.toString(16).padStart(16, "0"),
    message: body,
    test: null,
    location,
  });
}

function overlaps(body: string, message: string): boolean {
  return message !== "" && (body.includes(message) || message.includes(body));
}
