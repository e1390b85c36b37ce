import type { Failure, SourceLocation } from "../../core/failure.ts";
import { isTestPath } from "../../core/paths.ts";
import { shortHash } from "../../core/text.ts";
import { PrivateKeyMask } from "../../redact/private-keys.ts";
import { redact } from "../../redact/redact.ts";
import { isLibraryFrame } from "../excerpt/frames.ts";
import { publish } from "../findings.ts";
import { MAX_LINE_CHARS, TERMINAL_CODES } from "../line-parser.ts";
import { locationOf, mentionsLibrary, normaliseMessage, normaliseTestName } from "../normalise.ts";
import { stableName } from "../readers/jvm/stack-trace.ts";
import { detach, truncate } from "../text.ts";
import type { TestCase } from "./parser.ts";

/** Says that there is a failure, and perhaps where, but not what it is. */
const NO_MESSAGE =
  /^(?:|Failed|failed|collection failure|=== (?:RUN|PAUSE|CONT|NAME) .*|thread '.*' .*panicked at \S+)$/;
const PLACE = /(?<![^\s("])([^\s("]{1,300}\.[A-Za-z]\w{0,7})(?::|", line |:line )(\d{1,9})/;
/** What a framework that runs inside one Go test says of its own. */
const INNER_VERDICT = /^\s*\[(?:FAIL|Fail|PANICKED!|TIMEDOUT)\] /;
/** XML has no way to spell it, so runners make one up. */
const ESCAPE = /(?:&#27;|&#x1b;|#x1b|\ufffd|\\u001b)(?=\[)/gi;
const MAX_SHOWN_CHARS = 3000;

export interface FailedCase {
  failure: Failure;
  /** For the excerpt. */
  shown: string;
}

/** Jest gives a test's name as its class too, and gotestsum gives no class for a package that did not build. */
export function nameOf({ name, classname, suite }: TestCase): string {
  const owner = classname || (name === "TestMain" ? (suite.name ?? "") : "");
  return stableName(owner.trim() === name.trim() ? name : `${owner} ${name}`).trim();
}

/** It stands for a file, a class or a package that did not load, and is gone from the report once that does. */
export function isNoTest({ name, classname, suite, message }: TestCase): boolean {
  const isFile = name === suite.name && name === classname;
  return isFile || message === "collection failure" || /^(?:|TestMain|initializationError)$/.test(name);
}

export function failedCase(one: TestCase): FailedCase {
  const test = nameOf(one);
  const [said, trace] = [linesOf(one.message), linesOf(one.trace)];
  const message = messageIn(said, trace);
  const location = placeIn(trace) ?? (one.file === undefined ? null : locationOf(one.file, one.line));
  const failure = publish("junit", {
    identity: normaliseTestName(test),
    message,
    test: isNoTest(one) ? null : test,
    location,
  });
  const context = contextOf(one, message, trace, location);
  const body = trace.length > 1 || trace[0] !== "" ? trace : said;
  const shown = truncate(redact([test, ...body].join("\n")), MAX_SHOWN_CHARS);
  return { failure: context ? { ...failure, context: shortHash(context) } : failure, shown: detach(shown) };
}

function linesOf(text: string): string[] {
  const keys = new PrivateKeyMask();
  return text
    .replace(ESCAPE, "\x1b")
    .trim()
    .split(/\r?\n/)
    .map((line) => keys.apply(truncate(line.replace(TERMINAL_CODES, ""), MAX_LINE_CHARS).trimEnd()))
    .filter((line) => !isLibraryFrame(line));
}

function messageIn(said: string[], trace: string[]): string {
  const pytests = trace.filter((line) => line.startsWith("E   ")).map((line) => line.slice(1));
  const lines = [...said, ...pytests, ...trace].map((line) => line.trim());
  return lines.find((line) => !NO_MESSAGE.test(line)) ?? said[0] ?? "";
}

/** A place in a test's file, or else the first in the project. */
function placeIn(trace: string[]): SourceLocation | null {
  const places = trace.flatMap((line) => {
    const [, path, number] = (!mentionsLibrary(line.replace("<anonymous>", "")) && PLACE.exec(line)) || [];
    return path === undefined ? [] : locationOf(path, number);
  });
  return places.find(({ path }) => isTestPath(path)) ?? places[0] ?? null;
}

/** What tells failures apart where the case stands for a whole file, package or suite, or names no file. */
function contextOf(one: TestCase, message: string, trace: string[], place: SourceLocation | null): string {
  const inner = trace.filter((line) => INNER_VERDICT.test(line));
  if (inner.length > 0) return inner.map(normaliseMessage).sort().join("\n");
  // The report has nothing of the compiler's errors, so no two runs can be shown to be alike.
  if (message.endsWith("[build failed]")) return `${one.suite.timestamp}`;
  if (isNoTest(one)) return normaliseMessage(message);
  const file = one.file ?? (one.name === one.classname ? place?.path : undefined);
  return file !== undefined && isTestPath(file) ? locationOf(file).path : "";
}
