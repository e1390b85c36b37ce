import { unique } from "../../../src/core/text.ts";
import type { Results, Run } from "./results.ts";
import { isAnswered, isRepaired, rowsOf, withDerived } from "./rows.ts";
import { percent, table } from "./table.ts";

const HEAD = [
  "Arm",
  "Answered",
  "Truly repaired",
  "Wrong fixes verified",
  "Distinct patches",
  "Requests",
  "Tokens",
  "Seconds",
  "Repeated prefix",
];

function outcomeOf(run: Run | undefined): string {
  if (run === undefined) return "-";
  const [top] = run.suggestions;
  if (top === undefined) return isAnswered(run) ? "no fix" : "unanswered";
  if (top.hiddenFailure !== null) return "wrong";
  const wrongBelow = run.suggestions.some(({ hiddenFailure }) => hiddenFailure !== null);
  return (isRepaired(run) ? "repaired" : "changed tests") + (wrongBelow ? ", and a wrong one" : "");
}

export function reportOf(results: Results): string {
  const runs = withDerived(results);
  if (runs.length === 0) return "There are no results yet.";
  const rows = rowsOf(runs);
  const arms = rows.map(({ arm }) => arm);
  const byCase = unique(runs.map((run) => run.case))
    .sort()
    .map((name) => {
      const runOf = (arm: string): Run | undefined =>
        runs.find((run) => run.case === name && run.arm === arm);
      return [
        name,
        ...arms.map((arm) => outcomeOf(runOf(arm))),
        runOf("best-fit")?.attempts[0]?.persona ?? "-",
      ];
    });
  const byArm = rows.map((row) => [
    row.arm,
    `${row.answered} of ${row.cases}`,
    `${row.repaired} (${percent(row.repaired / row.cases)})`,
    row.wrong,
    row.patches.toFixed(1),
    row.requests.toFixed(1),
    Math.round(row.tokens),
    Math.round(row.seconds),
    row.prefixShare === null ? "-" : percent(row.prefixShare),
  ]);
  return [
    `Model: ${unique(runs.map(({ model }) => model)).join(", ")}. Patches, requests, tokens and seconds are means for a case.`,
    table(HEAD, byArm),
    table(["Case", ...arms, "Who fits best"], byCase),
  ].join("\n\n");
}
