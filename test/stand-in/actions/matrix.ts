import { isDeepStrictEqual } from "node:util";
import { type Contexts, interpolate, typedValue } from "./expressions.ts";
import type { JobDefinition } from "./workflow.ts";

type Values = Record<string, unknown>;

export interface Leg {
  name: string;
  matrix: Values;
}

export function legsOf(key: string, job: JobDefinition, contexts: Contexts): Leg[] {
  const written = (typedValue(job.strategy?.matrix, contexts) ?? {}) as Values;
  const evaluated = Object.entries(written).map(([name, value]) => [name, typedValue(value, contexts)]);
  const { include = [], exclude = [], ...axes } = Object.fromEntries(evaluated) as Record<string, Values[]>;

  const product = Object.entries(axes).reduce<Values[]>(
    (sofar, [axis, values]) => sofar.flatMap((leg) => values.map((value) => ({ ...leg, [axis]: value }))),
    Object.keys(axes).length > 0 || include.length === 0 ? [{}] : [],
  );
  const agrees = (leg: Values, rule: Values) =>
    Object.keys(rule).every((name) => !(name in leg) || isDeepStrictEqual(leg[name], rule[name]));
  const kept = product.filter((leg) => !exclude.some((rule) => agrees(leg, rule)));
  const added = include.filter((extra) => !kept.some((leg) => agrees(leg, extra)));

  const leg = (shown: Values, extras: Values[]): Leg => {
    const matrix: Values = Object.assign({}, shown, ...extras);
    return { matrix, name: displayName(job.name ?? key, shown, { ...contexts, matrix }) };
  };
  const extrasFor = (values: Values) => include.filter((extra) => agrees(values, extra));
  return [...kept.map((values) => leg(values, extrasFor(values))), ...added.map((values) => leg(values, []))];
}

/** GitHub appends the leg's values, unless the name holds an expression. */
function displayName(name: string, shown: Values, contexts: Contexts): string {
  if (name.includes("${{")) return interpolate(name, contexts);
  const leaves = (value: unknown): unknown[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [value];
  const values = leaves(shown);
  return values.length > 0 ? `${name} (${values.join(", ")})` : name;
}
