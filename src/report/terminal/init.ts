import { listSome, oneLine, plural, unique } from "../../core/text.ts";
import type { InitPlan } from "../../platforms/github/setup/init.ts";
import { type Remark, WORKFLOW_FOLDER } from "../../platforms/github/setup/workflows.ts";
import { type Paint, printable } from "./style.ts";

export function initView(plan: InitPlan, paint: Paint): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint("bold", title), ...lines.map((line) => `  ${printable(line)}`)] : [];
  const kept = [...Map.groupBy(plan.jobs, ({ workflow }) => workflow)].map(
    ([workflow, jobs]) =>
      `${workflow}: ${listSome(
        jobs.map(({ name }) => oneLine(name, 60)),
        12,
      )}`,
  );
  const leftOut = [...Map.groupBy(plan.leftOut, ({ reason }) => reason)].flatMap(([reason, remarks]) => [
    `Because ${reason}:`,
    ...places(remarks).map((place) => `  ${place}`),
  ]);
  return [
    ...plan.files.map(
      ({ name, status }) => `${paint("green", status.padEnd(9))}  ${WORKFLOW_FOLDER}/${printable(name)}`,
    ),
    ...(plan.gateProblem ? [`${paint("red", "no gate  ")}  ${printable(plan.gateProblem)}`] : []),
    ...section(`The gate has ${plural(plan.jobs.length, "job")}`, kept),
    ...section("Left out", leftOut),
    ...section("Notes", plan.notes),
    ...section(
      "Next",
      plan.nextSteps.map((step, index) => `${index + 1}. ${step}`),
    ),
  ].join("\n");
}

/** A step that many jobs share takes one line. */
function places(remarks: Remark[]): string[] {
  const groups = Map.groupBy(remarks, ({ workflow, job, step }) => `${workflow}\n${step ?? `\n${job}`}`);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ workflow, job, step }) => {
      if (job === null) return workflow;
      const jobs = listSome(unique(group.map((remark) => oneLine(remark.job ?? "", 60))), 3);
      return `${workflow}: ${step === null ? `job ${jobs}` : `step "${oneLine(step, 60)}" of ${jobs}`}`;
    }),
  );
}
