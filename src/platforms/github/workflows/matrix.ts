import { isDeepStrictEqual } from "node:util";
import { known, type Lookup, literalPieces, partOf, resolve } from "./expression.ts";
import {
  compact,
  expression,
  isMapping,
  list,
  type Mapping,
  mapping,
  mapValues,
  text,
  without,
} from "./yaml.ts";

export interface Leg {
  /** What GitHub puts in brackets after the job's name: not the values that `include` adds to a leg. */
  shown: Mapping;
  values: Mapping;
}

const MAX_COMBINATIONS = 20_000;
const MAX_NAME_CHARS = 100;
const SELECTABLE =
  /^\$\{\{ fromJSON\(inputs\.legs \|\| '\{\}'\)\.[\w-]+ \|\| fromJSON\('((?:[^']|'')*)'\) \}\}$/;

/** The expression for the legs that a trial asks of a job, which is empty if it asks for none. */
export function askedLegs(jobId: string): string {
  return `fromJSON(inputs.legs || '{}').${jobId}`;
}

/** A matrix that gives way to the `legs` input. */
export function selectable(jobId: string, matrix: unknown): string {
  return expression(`${askedLegs(jobId)} || ${known(matrix).code}`);
}

/** The whole matrix behind a selectable one, else null. */
export function selectableMatrix(job: Mapping): Mapping | null {
  const [, json] = SELECTABLE.exec(text(mapping(job.strategy).matrix).trim()) ?? [];
  try {
    return json ? mapping(JSON.parse(json.replaceAll("''", "'"))) : null;
  } catch {
    return null;
  }
}

export function matrixOf(job: Mapping): unknown {
  return selectableMatrix(job) ?? mapping(job.strategy).matrix;
}

/** Null if the legs are known only when the workflow runs. */
export function legsOf(matrix: unknown): Leg[] | null {
  if (!isMapping(matrix) || JSON.stringify(matrix).includes("${{")) return null;
  const axes = without(matrix, "include", "exclude");
  const size = Object.values(axes).reduce((sum: number, values) => sum * list(values).length, 1);
  if (size > MAX_COMBINATIONS) return null;
  const kept = combinations(axes).filter((leg) => !list(matrix.exclude).some((rule) => holds(leg, rule)));
  const include = list(matrix.include).map(mapping);
  const added = include.filter((extra) => !kept.some((leg) => extendsLeg(extra, leg)));
  return [
    ...kept.map((shown) => {
      const extras = include.filter((extra) => extendsLeg(extra, shown));
      return { shown, values: Object.assign({}, ...extras, shown) };
    }),
    ...added.map((values) => ({ shown: values, values })),
  ];
}

/** A matrix of just these legs, under the same names, or null if there is none. */
export function narrowed(matrix: Mapping, legs: Leg[]): Mapping | null {
  const include = list(matrix.include).map(mapping);
  const combined = legs.map(({ shown }) => shown).filter((shown) => !include.includes(shown));
  const isUsed = (axis: string, value: unknown): boolean =>
    combined.some((leg) => isDeepStrictEqual(leg[axis], value));
  const axes = compact(
    mapValues(without(matrix, "include", "exclude"), (values, axis) =>
      list(values).filter((value) => isUsed(axis, value)),
    ),
  );
  const result = compact({
    ...axes,
    exclude: combinations(axes).filter((leg) => !combined.some((other) => isDeepStrictEqual(leg, other))),
    include: include.filter(
      (extra) => legs.some(({ shown }) => shown === extra) || combined.some((leg) => extendsLeg(extra, leg)),
    ),
  });
  return isDeepStrictEqual(legsOf(result), legs) ? result : null;
}

export function legLookup({ values }: Leg): Lookup {
  return ([context, ...path]) => (context === "matrix" ? known(partOf(values, path)) : undefined);
}

/** The name under which GitHub shows a leg. It may still hold expressions. */
export function legName(name: string, leg: Leg): string {
  if (literalPieces(name).length > 1) return text(resolve(name, legLookup(leg))).trim();
  const values = leaves(leg.shown).filter(Boolean);
  const full = values.length > 0 ? `${name} (${values.join(", ")})` : name;
  return full.length > MAX_NAME_CHARS ? `${full.slice(0, MAX_NAME_CHARS - 3)}...` : full;
}

/** Texts of which one is in the `checks` input whenever that names this job or one of its legs. */
export function nameMarks(name: string, hasMatrix: boolean): string[] {
  const escaped = (piece: string): string => JSON.stringify(piece).slice(1, -1);
  const [start = "", ...rest] = literalPieces(name);
  if (start.length > MAX_NAME_CHARS - 10) return [`"${escaped(start.slice(0, MAX_NAME_CHARS - 10))}`];
  if (rest.length === 0) return [`"${escaped(name)}"`, ...(hasMatrix ? [`"${escaped(name)} (`] : [])];
  return [
    start.trim() ? `"${escaped(start.trim())}` : escaped(rest.find((piece) => piece.trim())?.trim() ?? ""),
  ];
}

function combinations(axes: Mapping): Mapping[] {
  return Object.entries(axes).reduce<Mapping[]>(
    (legs, [axis, values]) => legs.flatMap((leg) => list(values).map((value) => ({ ...leg, [axis]: value }))),
    Object.keys(axes).length > 0 ? [{}] : [],
  );
}

function extendsLeg(extra: Mapping, leg: Mapping): boolean {
  return Object.keys(extra).every((key) => !(key in leg) || holds(leg[key], extra[key]));
}

/** GitHub compares only the fields that a rule names, and as loosely as `==` does. */
function holds(value: unknown, rule: unknown): boolean {
  if (typeof rule === "object" && rule !== null) {
    return Object.entries(rule).every(([key, part]) => holds(partOf(value, [key.toLowerCase()]), part));
  }
  if (typeof value === "string" && typeof rule === "string")
    return value.toLowerCase() === rule.toLowerCase();
  return Number(value) === Number(rule);
}

function leaves(value: unknown): string[] {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(leaves) : [text(value)];
}
