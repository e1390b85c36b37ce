/** A value with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.959964;
const RESAMPLES = 10_000;

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Wilson's score interval, which stays honest for few trials and at 0 or 100%. */
export function proportion(outcomes: boolean[]): Estimate {
  const n = outcomes.length;
  const value = sum(outcomes.map(Number)) / n;
  const centre = value + Z ** 2 / (2 * n);
  const margin = Z * Math.sqrt((value * (1 - value)) / n + Z ** 2 / (4 * n ** 2));
  const scale = 1 + Z ** 2 / n;
  return { value, low: Math.max(0, (centre - margin) / scale), high: Math.min(1, (centre + margin) / scale) };
}

/**
 * The first proportion minus the second, on the same cases, by Newcombe's score method. A bootstrap would
 * claim certainty whenever a few cases happen to agree.
 */
export function pairedDifference(pairs: [boolean, boolean][]): Estimate {
  const cell = (a: boolean, b: boolean): number =>
    pairs.filter((pair) => pair[0] === a && pair[1] === b).length;
  const [both, first, second, neither] = [
    cell(true, true),
    cell(true, false),
    cell(false, true),
    cell(false, false),
  ];
  const agreement = both * neither - first * second;
  const margins = Math.sqrt((both + first) * (second + neither) * (both + second) * (first + neither));
  const corrected = agreement > 0 ? Math.max(0, agreement - pairs.length / 2) : agreement;
  const correlation = margins === 0 ? 0 : corrected / margins;
  const spread = (x: number, y: number): number => Math.sqrt(x ** 2 - 2 * correlation * x * y + y ** 2);

  const a = proportion(pairs.map((pair) => pair[0]));
  const b = proportion(pairs.map((pair) => pair[1]));
  const value = a.value - b.value;
  return {
    value,
    low: value - spread(a.value - a.low, b.high - b.value),
    high: value + spread(a.high - a.value, b.value - b.low),
  };
}

/** A percentile bootstrap. Its seed is fixed, so the same results always give the same report. */
export function mean(values: number[]): Estimate {
  const random = lehmer(20_260_105);
  const resample = (): number => sum(values.map(() => values[Math.floor(random() * values.length)] ?? 0));
  const sums = Float64Array.from({ length: RESAMPLES }, resample).sort();
  const at = (share: number): number => (sums[Math.floor(share * RESAMPLES)] ?? 0) / values.length;
  return { value: sum(values) / values.length, low: at(0.025), high: at(0.975) };
}

function lehmer(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}
