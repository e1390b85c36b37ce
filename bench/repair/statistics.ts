/** A value with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.959964;
/** What stands for Z with 1, 2, 3 and more degrees of freedom. */
const STUDENT = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306];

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

/** Student's interval, as a bootstrap is far too narrow on a handful of cases. One value gives no interval. */
export function mean(values: number[]): Estimate {
  const n = values.length;
  const value = sum(values) / n;
  if (n === 1) return { value, low: value, high: value };
  const variance = sum(values.map((one) => (one - value) ** 2)) / (n - 1);
  const margin = studentQuantile(n - 1) * Math.sqrt(variance / n);
  return { value, low: value - margin, high: value + margin };
}

/** Beyond the table, Fisher's expansion is right to two decimals. */
function studentQuantile(degrees: number): number {
  const first = (Z ** 3 + Z) / (4 * degrees);
  const second = (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * degrees ** 2);
  return STUDENT[degrees - 1] ?? Z + first + second;
}
