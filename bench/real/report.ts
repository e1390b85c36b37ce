import type { Kind } from "./case.ts";
import { type CopyCost, PADDING_NOTE } from "./copy-cost.ts";
import type { Trial } from "./lateral.ts";
import type { Journey } from "./pull-request.ts";

export interface CaseResult {
  name: string;
  kind: Kind;
  flaws: string[];
  plainSeconds: number;
  /** Null for a case that is not sound. */
  trial: Trial | null;
}

export interface Results {
  cases: CaseResult[];
  /** Null if its case was not chosen. */
  pullRequest: Journey | null;
  copies: CopyCost[];
}

/** The benchmark passes if there are none. */
export function problemsOf({ cases, pullRequest }: Results): string[] {
  return [
    ...cases.flatMap(({ name, flaws, trial }) => [
      ...flaws.map((flaw) => `${name} is not sound: ${flaw}`),
      ...(trial?.notReproduced ? [`${name} was not reproduced: ${trial.notReproduced}`] : []),
      ...(trial?.notVerified ? [`${name}'s true fix was not verified: ${trial.notVerified}`] : []),
    ]),
    ...(pullRequest?.problems ?? []).map((problem) => `On the stand-in, ${problem}`),
  ];
}

export function reportOf(results: Results): string {
  const { cases, copies } = results;
  const parts = [
    caseTable(cases),
    copies.length > 0 ? copyTable(copies) : "",
    summary(results),
    ...problemsOf(results),
  ];
  return parts.filter(Boolean).join("\n\n");
}

const time = (seconds: number): string => `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;
const size = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
const yesOrNo = (holds: boolean): string => (holds ? "yes" : "NO");

function caseTable(cases: CaseResult[]): string {
  return table(
    [
      "Case",
      "Kind",
      "Sound",
      "Triage",
      "Reproduced",
      "Suggested",
      "Verified",
      "Plain run",
      "`run`",
      "`gate`",
    ],
    cases.map(({ name, kind, flaws, plainSeconds, trial }) => [
      name,
      kind,
      yesOrNo(flaws.length === 0),
      ...(trial
        ? [
            trial.directive,
            yesOrNo(!trial.notReproduced),
            trial.suggested,
            yesOrNo(!trial.notVerified),
            ...[plainSeconds, trial.run.seconds, trial.gate.seconds].map(time),
          ]
        : []),
    ]),
  );
}

function copyTable(copies: CopyCost[]): string {
  const rows = copies.map((cost) => {
    const besidePlain = (seconds: number): string =>
      `${time(seconds)} (${(seconds / cost.plainRun).toFixed(2)}×)`;
    return [
      cost.project,
      size(cost.projectBytes),
      cost.overlays ? "yes" : "no",
      time(cost.plainRun),
      ...[cost.open, cost.firstCopy, cost.furtherCopy, cost.copyAndRun].map(besidePlain),
      size(cost.copyBytes),
      size(cost.bytesAfterRun),
    ];
  });
  const head = [
    "Project",
    "Size",
    "Overlays",
    "Plain run",
    "Open",
    "First copy",
    "Further copy",
    "Copy and run",
    "Disk",
    "After a run",
  ];
  return `${table(head, rows)}\n\nRatios are to the plain run, which has nothing left to compile. The padding is ${PADDING_NOTE}.`;
}

function summary({ cases, pullRequest }: Results): string {
  const trials = cases.flatMap(({ trial }) => trial ?? []);
  const count = (holds: (trial: Trial) => boolean): number => trials.filter(holds).length;
  const uncompared = count(({ notReproduced, failuresCompared }) => !notReproduced && !failuresCompared);
  const byCommand = cases.filter(({ kind }) => kind === "stale" || kind === "format");
  const fixed = byCommand.filter(({ trial }) => trial?.fixedByCommand).length;
  return [
    `Of ${cases.length} cases, ${cases.filter(({ flaws }) => flaws.length === 0).length} are sound, ${count(({ notReproduced }) => !notReproduced)} were reproduced, and ${count(({ notVerified }) => !notVerified)} true fixes were verified.`,
    uncompared > 0 &&
      `In ${uncompared}, \`lateral run\` named no failures to compare with those of the plain run.`,
    `The experiments suggested the true fix in ${count(({ suggested }) => suggested === "the true fix")}, and only another in ${count(({ suggested }) => suggested === "another fix")}.`,
    byCommand.length > 0 &&
      `A command fixed ${fixed} of the ${byCommand.length} stale and format cases (${Math.round((100 * fixed) / byCommand.length)}%).`,
    pullRequest?.problems.length === 0 &&
      `On the stand-in, three pushes and ${pullRequest.gateRuns} runs of the gate workflow led to one comment with a working patch, in ${time(pullRequest.seconds)}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function table(head: string[], rows: string[][]): string {
  const widths = head.map((title, at) => Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${widths.map((width, at) => (row[at] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}
