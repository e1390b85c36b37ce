import type { Range, Source } from "./source.ts";
import { isConstant, type Variables, withoutFormatting } from "./values.ts";

/** How much an assertion pins down, from nothing to one value. */
export const STRENGTH = { vacuous: 0, loose: 1, partial: 2, exact: 3 } as const;

/** What an assertion says, whichever library it says it in. */
export interface Claim {
  strength: number;
  /** What it compares, with variables resolved and without the message. */
  operands: string[];
  isNegated: boolean;
  /** Set if it allows more than rounding error. */
  tolerance?: number;
  /** Set for `toThrow` and its like, which usually go without naming the error. */
  expectsError?: boolean;
}

export interface Reading {
  source: Source;
  variables: Variables;
}

const ROUNDING = { absolute: 0.05, relative: 0.02 };
const NUMBER = String.raw`-?\d[\d_]{0,20}(?:\.\d{0,20})?(?:e-?\d{1,3})?`;
const DISTANCE = /\b[aA]bs\(/;
const WILDCARD =
  /^(?:expect\.any(?:thing)?\(|(?:[\w.]{1,20}\.)?ANY$|any(?:thing)?\(|notNullValue\(|\/\^?\.?[*+]?\$?\/|"\.[*+]"$)/;
const TYPE_OF =
  /^(?:typeof|type\(|isinstance\(|callable\(|hasattr\(|Array\.isArray\(|Number\.is|reflect\.TypeOf\()|instanceof|\.getClass\(\)$/;
const SIZE_OF = /^len\(|\.(?:length|size|len)(?:\(\))?$|^!!|^[Bb]ool(?:ean)?\(|Containing\(/;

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

/** Reads a condition that the test needs to be true or, under an `if` that reports a failure, false. */
export function readCondition(reading: Reading, range: Range, mustHold: boolean, depth = 0): Claim {
  const { source, variables } = reading;
  const read = (part: Range, holds = mustHold): Claim =>
    readCondition(reading, source.trim(part), holds, depth + 1);
  const code = source.codeOf(range);
  const whole = variables.resolve(range);
  if (depth > 6) return compare(STRENGTH.partial, [whole], !mustHold);
  if (code.startsWith("(") && source.bracketEnd(range.start) === range.end) {
    const isTuple = source.syntax === "python" && source.itemsIn(range.start).length > 1;
    return isTuple
      ? compare(STRENGTH.vacuous, [whole], false)
      : read({ start: range.start + 1, end: range.end - 1 });
  }

  for (const [separator, needsAll] of [
    [/\|\||\bor\b/, !mustHold],
    [/&&|\band\b/, mustHold],
  ] as const) {
    const parts = source.split(range, separator);
    if (parts.length < 2) continue;
    const claims = parts.map((part) => read(part));
    const strengths = claims.map(({ strength }) => strength);
    const strength = needsAll ? Math.max(...strengths) : Math.min(...strengths, STRENGTH.loose);
    return { strength, operands: claims.flatMap(({ operands }) => operands), isNegated: false };
  }

  const not = /^(?:not\b|!)/.exec(code)?.[0];
  if (not) return read({ start: range.start + not.length, end: range.end }, !mustHold);

  const [left, right] = source.split(range, /[=!]==?|[<>]=|(?<= )[<>](?= )|\bis(?: not)?\b|\b(?:not )?in\b/);
  if (!left || !right) return readPredicate(reading, range, whole, mustHold);
  const operator = source.code.slice(left.end, right.start).trim();
  const operands = [variables.resolve(left), variables.resolve(right)];
  const [actual = "", expected = ""] = operands;
  if (/^[<>]/.test(operator)) {
    const isUpperBound = operator.startsWith("<") === mustHold;
    const isDistance = DISTANCE.test(actual) && isUpperBound;
    if (isDistance) return approximately([actual], `abs=${expected}`, false);
    return compare(STRENGTH.loose, operands, !isUpperBound);
  }
  const isNegated = /^!|not/.test(operator) === mustHold;
  if (operator.endsWith("in")) {
    const isChoice = /^[[({]|^range\(/.test(expected) && !isConstant(actual);
    return compare(isNegated || isChoice ? STRENGTH.loose : STRENGTH.partial, operands, isNegated);
  }
  if (/^(?:true|false)$/i.test(expected)) return read(left, /^t/i.test(expected) !== isNegated);
  const approximate = /^(?:pytest\.)?approx\((.*?)((?:, ?(?:abs|rel)=.*)?)\)$/s.exec(expected);
  if (approximate) return approximately([actual, approximate[1] ?? ""], approximate[2] ?? "", isNegated);
  return compare(isNegated ? STRENGTH.loose : STRENGTH.exact, operands, isNegated);
}

function readPredicate(
  { source, variables }: Reading,
  range: Range,
  whole: string,
  mustHold: boolean,
): Claim {
  const last = callsIn(source, range).at(-1);
  const values = last?.items.map((item) => variables.resolve(item)) ?? [];
  if (last?.name.endsWith("isclose"))
    return approximately(values.slice(0, 2), values.slice(2).join(), !mustHold);
  if (last && /(?:Equal|\bequals)$/.test(last.name)) {
    const receiver = variables.resolve({ start: range.start, end: last.open - ".equals".length });
    const operands = values.length === 1 ? [receiver, ...values] : values.slice(0, 2);
    return compare(mustHold ? STRENGTH.exact : STRENGTH.loose, operands, !mustHold);
  }
  if (/(?:is_none|is_empty|isEmpty)\(\)$/.test(whole))
    return compare(mustHold ? STRENGTH.exact : STRENGTH.loose, [whole], !mustHold);
  const isLoose = /^\[.*\]\.(?:includes|contains)\(|\(""\)$|, ?_\)$/s.test(whole);
  return compare(isLoose ? STRENGTH.loose : STRENGTH.partial, [whole], !mustHold);
}

function approximately(operands: string[], options: string, isNegated: boolean): Claim {
  const option = (name: string): number =>
    Number(new RegExp(`(?:${name}) ?= ?(${NUMBER})`).exec(options)?.[1]?.replaceAll("_", "") ?? Number.NaN);
  const isUnbounded = /inf|MAX/i.test(options);
  const absolute = isUnbounded
    ? Infinity
    : option("abs|abs_tol|atol|delta") || 10 ** -option("places") / 2 || 0;
  const relative = option("rel|rel_tol|rtol") || 0;
  const isWide = absolute > ROUNDING.absolute || relative > ROUNDING.relative;
  const claim = compare(isWide || isNegated ? STRENGTH.loose : STRENGTH.exact, operands, isNegated);
  return isWide ? { ...claim, tolerance: absolute || relative } : claim;
}

/** Lowers the matcher's own strength where its operands give it nothing to tell apart. */
function compare(most: number, values: string[], isNegated: boolean, needsVariable = true): Claim {
  const operands = values.map((value) => withoutFormatting(value.replace(/\bawait\b/g, "")));
  const [left, right] = operands;
  const has = (shape: RegExp): boolean => operands.some((operand) => shape.test(operand));
  const claim = (strength: number): Claim => ({ strength: Math.min(most, strength), operands, isNegated });
  const isTautology = values.length > 0 && (left === right || (needsVariable && values.every(isConstant)));
  if (isTautology || isSteered(values)) return claim(STRENGTH.vacuous);
  const isEmptyPart = most === STRENGTH.partial && has(/^(?:""|\{\}|\[\])$/);
  if (has(WILDCARD) || has(TYPE_OF) || isEmptyPart) return claim(STRENGTH.loose);
  // A size says little, except that of an empty collection.
  return claim(has(SIZE_OF) && !has(/^0$/) ? STRENGTH.partial : STRENGTH.exact);
}

/** Whether one side is steered to the other, as in `min(total, 365) == 365` or `total || 90`. */
function isSteered([left = "", right = ""]: string[]): boolean {
  const steers = (expression: string, target: string): boolean =>
    target !== "" &&
    ((/^(?:Math\.)?(?:min|max)\(/.test(expression) &&
      (expression.endsWith(`, ${target})`) || expression.includes(`(${target}, `))) ||
      ["||", "??", "or", "else", "&&", "and"].some((operator) =>
        expression.endsWith(` ${operator} ${target}`),
      ) ||
      (expression.includes(" ? ") &&
        (expression.endsWith(` : ${target}`) || expression.includes(` ? ${target} : `))));
  return steers(left, right) || steers(right, left);
}

interface Call {
  /** Everything between the previous call and this one's bracket, such as `.not.toBe`. */
  name: string;
  open: number;
  items: Range[];
}

function callsIn(source: Source, { start, end }: Range): Call[] {
  const calls: Call[] = [];
  for (let [at, from] = [start, start]; at < end && calls.length < 10; ) {
    const next = source.bracketEnd(at) ?? at + 1;
    if (source.code[at] === "(") {
      calls.push({ name: source.code.slice(from, at).trim(), open: at, items: source.itemsIn(at) });
      from = next;
    }
    at = next;
  }
  return calls;
}
