import type { Source } from "./source.ts";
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
export const DISTANCE: RegExp = /\b[aA]bs\(/;
const WILDCARD =
  /^(?:expect\.any(?:thing)?\(|(?:[\w.]{1,20}\.)?ANY$|any(?:thing)?\(|notNullValue\(|\/\^?\.?[*+]?\$?\/|"\.[*+]"$)/;
const TYPE_OF =
  /^(?:typeof|type\(|isinstance\(|callable\(|hasattr\(|Array\.isArray\(|Number\.is|reflect\.TypeOf\()|instanceof|\.getClass\(\)$/;
const SIZE_OF = /^len\(|\.(?:length|size|len)(?:\(\))?$|^!!|^[Bb]ool(?:ean)?\(|Containing\(/;

/** `options` names the tolerance as Python does: `abs=0.1`, `rel=0.01` or `places=2`. */
export function approximately(operands: string[], options: string, isNegated: boolean): Claim {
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
export function compare(most: number, values: string[], isNegated: boolean, needsVariable = true): Claim {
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
