import { callsIn } from "./calls.ts";
import { approximately, type Claim, compare, DISTANCE, type Reading, STRENGTH } from "./claims.ts";
import { readCondition } from "./conditions.ts";
import type { Range } from "./source.ts";

/** By the matcher's name, without its `assert`, `to`, `be`, `is` and `not`. Any other is taken to be exact. */
const MATCHERS: [RegExp, "truth" | "falsity" | "loose" | "partial" | "near" | "throws"][] = [
  [/^(?:|ok|true|truthy|that)$/, "truth"],
  [/^(?:false|falsy)$/, "falsity"],
  [
    /^(?:defined|instance|typeof|type$|an?$|exist|greater|less|above|below|between|within|positive|negative|oneof|satisf)/,
    "loose",
  ],
  [
    /^(?:contain|include|match(?:es|object)?$|regex|in$|startswith|endswith|ha(?:ve|s)(?:length|size|property)|len$|subset)/,
    "partial",
  ],
  [/^(?:close$|almostequal|indelta|inepsilon|approx|allclose)/, "near"],
  [/^(?:throw|raises|rejects|panics|thrownby)/, "throws"],
];

/** Reads `expect(a).toBe(b)`, `assertEquals(b, a)`, `assert a == b` and their like. */
export function readAssertion(reading: Reading, range: Range): Claim {
  const { source } = reading;
  const keyword = /^assert(?: |(?=\()(?<=^assert))/.exec(source.codeOf(range));
  if (keyword && (source.syntax === "python" || source.syntax === "java")) {
    const [condition = range] = source.split(
      { start: range.start + keyword[0].length, end: range.end },
      /,| : /,
    );
    return readCondition(reading, condition, true);
  }

  const calls = callsIn(source, range);
  const [first] = calls;
  if (!first) return compare(STRENGTH.exact, [reading.variables.resolve(range)], false);
  const isFluent = /^(?:expect(?:\.soft)?|assertThat)$/.test(first.name) && first.items.length > 0;
  const matcher = isFluent ? (calls[1] ? calls.at(-1) : undefined) : first;
  // Hamcrest takes its matcher as a second argument.
  if (!matcher && (first.name !== "assertThat" || first.items.length < 2))
    return { strength: STRENGTH.vacuous, operands: [], isNegated: false };

  let items = isFluent && matcher ? [first.items[0] as Range, ...matcher.items] : first.items;
  if (source.syntax === "go") items = items.slice(1);
  const words = (matcher?.name ?? "equal")
    .replace(/([a-z])([A-Z])/g, "$1.$2")
    .toLowerCase()
    .split(/[._!:\s]+/);
  const isNegated = words.includes("not") || words.includes("ne");
  const name = words
    .filter((word) => !/^(?:assert|require|pytest|debug|t|to|be|is|not|does|resolves)$/.test(word))
    .join("");
  const isIdentity = name === "" && /^(?:be|is)$/.test(words.findLast((word) => word !== "not") ?? "");
  return readMatcher(reading, isIdentity ? "equal" : name, items, isNegated);
}

function readMatcher(reading: Reading, name: string, items: Range[], isNegated: boolean): Claim {
  const { source, variables } = reading;
  const kind = MATCHERS.find(([shape]) => shape.test(name))?.[1];
  const values = items.map((item) => variables.resolve(item));
  // JUnit 4 puts the message first.
  const condition = items.find((item) => !/^"\s*"$/.test(source.codeOf(item))) ?? items[0];
  if (condition && (kind === "truth" || kind === "falsity")) {
    return readCondition(reading, condition, (kind === "truth") !== isNegated);
  }
  const truthAt = values.slice(0, 2).findIndex((value) => /^(?:true|false)$/i.test(value));
  const other = items[1 - truthAt];
  if (!kind && truthAt >= 0 && other) {
    return readCondition(reading, other, /^t/i.test(values[truthAt] ?? "") !== isNegated);
  }

  if (/length|size|^len$/.test(name) && values[1] === "0" && !isNegated)
    return compare(STRENGTH.exact, values.slice(0, 2), false);
  if (/^(?:less|below)/.test(name) && !isNegated && DISTANCE.test(values[0] ?? "")) {
    return approximately(values.slice(0, 1), `abs=${values[1]}`, false);
  }
  if (kind === "throws") {
    const isSpecific = values.some(
      (value) => !/=>|->|\||^(?:(?:Base)?Exception|Throwable|Error)\b/.test(value),
    );
    // A promise alone must still reject, but may do so with any error.
    const most = source.syntax === "javascript" && values.length === 1 ? STRENGTH.partial : STRENGTH.exact;
    const claim = compare(isSpecific && !isNegated ? most : STRENGTH.loose, values, isNegated, false);
    return { ...claim, expectsError: !isNegated && source.syntax === "javascript" };
  }
  // A snapshot that is not on record yet is written from whatever the code returns.
  if (name.endsWith("snapshot") && values.length === 1) return compare(STRENGTH.partial, values, isNegated);
  const [third = "", ...more] = values.slice(2);
  const hasDelta = source.syntax === "java" && !kind && /^[\d.]|^Double\./.test(third);
  const isMessageFirst =
    source.syntax === "java" && !hasDelta && third !== "" && /^"/.test(values[0] ?? "") && !/^"/.test(third);
  const operands = isMessageFirst ? values.slice(1, 3) : values.slice(0, 2);
  if (kind === "near" || hasDelta) {
    const countsDigits = name === "close" ? source.syntax === "javascript" : /^almost/.test(name);
    const options = [third, ...more].join();
    const tolerance =
      countsDigits && /^-?\d/.test(third)
        ? `places=${third}`
        : /^[\d.D]/.test(third)
          ? `abs=${third}`
          : options;
    return approximately(operands, tolerance, isNegated);
  }
  const strength =
    isNegated || kind === "loose" ? STRENGTH.loose : kind === "partial" ? STRENGTH.partial : STRENGTH.exact;
  return compare(strength, operands, isNegated);
}
