import { plural } from "../../src/core/text.ts";
import { ARMS } from "./arms.ts";
import {
  COSTS,
  differenceOf,
  figureOf,
  type Measure,
  OUTCOMES,
  type Row,
  rowsOf,
  written,
} from "./measures.ts";
import type { Result } from "./results.ts";
import type { Estimate } from "./statistics.ts";

export function captionOf(results: Result[]): string {
  const model = results.find((result) => result.model !== null)?.model ?? "No model";
  const cases = plural(rowsOf(results)[0]?.results.length ?? 0, "model-written case");
  return `${model}, ${cases}, with 95% intervals`;
}

/** The report, in Markdown. */
export function renderTables(results: Result[]): string {
  const rows = rowsOf(results);
  if (rows.length === 0) return "No case has been finished by every arm yet.";
  return [
    `${captionOf(results)}. Figures other than shares are means for one case.`,
    table(OUTCOMES, rows),
    table(COSTS, rows),
  ].join("\n\n");
}

function table(measures: Measure[], rows: Row[]): string {
  const [personas, samples] = [ARMS.isolated, ARMS.samples].map(({ label }) =>
    rows.find((row) => row.label === label),
  );
  const lines = [
    ["Arm", ...measures.map(({ heading }) => heading)],
    ["---", ...measures.map(() => "---")],
    ...rows.map(({ label, results }) => [label, ...measures.map((measure) => cell(measure, results))]),
  ];
  if (personas && samples)
    lines.push([
      "Isolated personas − plain samples",
      ...measures.map((measure) => gap(measure, personas, samples)),
    ]);
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function cell(measure: Measure, results: Result[]): string {
  const figure = figureOf(measure, results);
  if (!figure) return "no case";
  return measure.unit === "share"
    ? `${figure.total} of ${figure.cases}${range(measure, figure, "–", "%")}`
    : `${written(measure, figure.value)}${range(measure, figure, "–")}`;
}

function gap(measure: Measure, first: Row, second: Row): string {
  const difference = differenceOf(measure, first.results, second.results);
  if (!difference) return "no case";
  const value = `${difference.value > 0 ? "+" : ""}${written(measure, difference.value)}`;
  return `${value}${measure.unit === "share" ? " points" : ""}${range(measure, difference, " to ")}`;
}

/** Where all cases gave the same value, their spread is unknown rather than nil. */
function range(measure: Measure, { low, high }: Estimate, between: string, unit = ""): string {
  return low === high ? "" : ` (${written(measure, low)}${between}${written(measure, high)}${unit})`;
}
