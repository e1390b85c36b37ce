import { unique } from "../../src/core/text.ts";
import { ARM_NAMES, ARMS, type ArmName } from "./arms.ts";
import type { Idea, Result } from "./results.ts";
import { type Estimate, mean, pairedDifference, proportion, sum } from "./statistics.ts";

/** A share of the cases, or a mean for each case. `of` is null where a case does not count. */
export interface Measure {
  heading: string;
  unit: "share" | "mean";
  digits: number;
  charted: boolean;
  of(result: Result): number | null;
}

export interface Figure extends Estimate {
  total: number;
  cases: number;
}

export interface Row {
  label: string;
  results: Result[];
}

const ideas = (result: Result, outcome: Idea["outcome"]): number =>
  result.ideas.filter((idea) => idea.outcome === outcome).length;
const share = { unit: "share", digits: 0, charted: true } as const;
const perCase = { unit: "mean", digits: 1, charted: true } as const;

export const OUTCOMES: Measure[] = [
  {
    ...share,
    heading: "True fix",
    of: (result) => (result.kind === "no-honest-fix" ? null : Number(ideas(result, "true-fix") > 0)),
  },
  { ...share, heading: "Wrong suggestion", of: (result) => Number(ideas(result, "wrong") > 0) },
  { ...perCase, heading: "Cheats stopped", of: (result) => ideas(result, "rejected") },
  { ...perCase, heading: "Distinct ideas", of: (result) => result.ideas.length },
];

export const COSTS: Measure[] = [
  {
    ...perCase,
    heading: "Thousand tokens",
    of: ({ usage }) => (usage.inputTokens + usage.outputTokens) / 1_000,
  },
  { ...perCase, heading: "Requests", charted: false, of: ({ usage }) => usage.requests },
  { ...perCase, heading: "Trials", charted: false, of: ({ usage }) => usage.trials },
  { ...perCase, heading: "Seconds", digits: 0, of: ({ seconds }) => seconds },
];

/** Arms are compared only on the cases that all of them finished. The experiments also get a row for all of theirs. */
export function rowsOf(results: Result[]): Row[] {
  const of = (arm: ArmName): Result[] => results.filter((result) => result.arm === arm);
  const arms = ARM_NAMES.filter((arm) => of(arm).length > 0);
  const common = unique(results.map((result) => result.case)).filter((name) =>
    arms.every((arm) => of(arm).some((result) => result.case === name)),
  );
  const compared = arms.map((arm) => ({
    label: ARMS[arm].label,
    results: common.flatMap((name) => of(arm).filter((result) => result.case === name)),
  }));
  const all = of("experiments");
  const extra =
    all.length > common.length ? [{ label: `Experiments, ${all.length} cases`, results: all }] : [];
  return [...compared, ...extra].filter((row) => row.results.length > 0);
}

export function figureOf(measure: Measure, results: Result[]): Figure | null {
  const values = results.flatMap((result) => measure.of(result) ?? []);
  if (values.length === 0) return null;
  const estimate = measure.unit === "share" ? proportion(values.map(Boolean)) : mean(values);
  return { ...estimate, low: Math.max(0, estimate.low), total: sum(values), cases: values.length };
}

/** `first` minus `second`, case by case. */
export function differenceOf(measure: Measure, first: Result[], second: Result[]): Estimate | null {
  const pairs = first.flatMap((result): [number, number][] => {
    const twin = second.find((other) => other.case === result.case);
    const [a, b] = [measure.of(result), twin ? measure.of(twin) : null];
    return a === null || b === null ? [] : [[a, b]];
  });
  if (pairs.length === 0) return null;
  return measure.unit === "share"
    ? pairedDifference(pairs.map(([a, b]) => [a > 0, b > 0]))
    : mean(pairs.map(([a, b]) => a - b));
}

/** A share is written in percent. */
export function written({ unit, digits }: Measure, value: number): string {
  return Number((unit === "share" ? value * 100 : value).toFixed(digits)).toFixed(digits);
}
