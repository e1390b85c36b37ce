import type { Failure } from "../../core/failure.ts";
import { shortHash, unique } from "../../core/text.ts";
import { DULLNESS, dullnessOf } from "../excerpt/dullness.ts";
import type { LogLine } from "../line.ts";
import { normaliseMessage } from "../normalise.ts";
import type { Verdicts } from "./verdicts.ts";
import { isVague } from "./wording.ts";

const ASSERTION_WORDS =
  /\b(?:\w*(?:assert|expect)\w*|to[A-Z]\w+|received|actual|got|but|want(?:ed)?|true|false|null|nil|undefined|values?|objects?|same|match(?:es)?|does|did|must|require|condition|timeout|exceeded|equality|equals?)\b/gi;
const LITERAL = /"[^"]*"|'[^']*'|`[^`]*`/g;
const ASSERTS = /assert|expect|should|must|equal|match|timeout/i;
/** The number before a quoted line of source. */
const GUTTER = /^\W*\d+ *[|│:]/;
const REACH = 6;

export interface Found {
  failures: Failure[];
  /** Who found them: a tool's reader, the fallback, or a reader that saw only a wrapper's verdict. */
  by: "reader" | "fallback" | "wrapper";
  /** The ids of tests that said nothing themselves, and so may only have run another framework's suite. */
  silent: Set<string>;
}

/**
 * Makes a step's failures as particular as its log allows. A named test replaces whatever stood for it, a failure
 * that a retry overcame goes, and an id that many failures would share gets a `context`.
 */
export function sharpen({ failures, by, silent }: Found, verdicts: Verdicts, ending: LogLine[]): Failure[] {
  const [tests, hooks] = [verdicts.tests(), verdicts.hooks()];
  const lasting = failures.filter((failure) => !verdicts.isOvercome(failure));
  if (by === "reader") {
    const suite = tests.length > 0 ? lasting.find(({ id }) => silent.has(id)) : undefined;
    const specs = suite ? tests.map((spec) => ({ ...spec, test: suite.test })) : [];
    const rest = lasting.filter(({ id }) => !suite || !silent.has(id));
    return [[...rest, ...specs, ...hooks], tests, failures].find((some) => some.length > 0) ?? [];
  }
  if (tests.length + hooks.length > 0) {
    const isOwnFailure = ({ id, message }: Failure): boolean =>
      id.startsWith("test ") || (id.startsWith("diagnostic ") && !(tests.length > 0 && isOfTest(message)));
    return [...lasting.filter(isOwnFailure), ...tests, ...hooks];
  }
  return failures.map((failure) => {
    if (by === "wrapper") return { ...failure, context: digestOf(ending) };
    const isCoarse = !failure.id.startsWith("test ") && isBareAssertion(failure.message);
    return isCoarse ? { ...failure, context: digestOf(around(failure.message, ending)) } : failure;
  });
}

function isOfTest(message: string): boolean {
  return ASSERTS.test(message) || /\btest\w+\]? : /.test(message);
}

/** Says that a check failed, and perhaps with which values, but not what was checked. */
function isBareAssertion(message: string): boolean {
  return ASSERTS.test(message) && isVague(message.replace(LITERAL, "").replace(ASSERTION_WORDS, ""));
}

function around(message: string, lines: LogLine[]): LogLine[] {
  const at = lines.findLastIndex(({ text }) => text.includes(message));
  return at < 0 ? lines : lines.slice(Math.max(0, at - REACH), at + REACH + 1);
}

function digestOf(lines: LogLine[]): string {
  const telling = lines.filter((line) => dullnessOf(line) === DULLNESS.none && !isVague(line.text));
  const texts = telling.map(({ text }) => normaliseMessage(text.replace(GUTTER, "")));
  return shortHash(unique(texts).sort().join("\n"));
}
