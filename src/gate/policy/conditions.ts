import { callsIn } from "./calls.ts";
import { approximately, type Claim, compare, DISTANCE, type Reading, STRENGTH } from "./claims.ts";
import type { Range } from "./source.ts";
import { isConstant } from "./values.ts";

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
