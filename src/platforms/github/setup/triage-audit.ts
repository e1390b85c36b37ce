import { unique } from "../../../core/text.ts";
import { type Mapping, mapping, parseWorkflow, stepsOf, text, triggersOf } from "../workflows/yaml.ts";
import type { GatePlan } from "./plan.ts";
import { isCheckout } from "./step-kinds.ts";
import { hearsOf, PLACEHOLDER_ACTION } from "./triage-workflow.ts";
import {
  isLateralStep,
  lateralSteps,
  SWEEP_FILE,
  triageFileIn,
  type Workflow,
  type WorkflowFiles,
} from "./workflows.ts";

const NEEDED = { actions: "write", contents: "write", "pull-requests": "write" };
const USEFUL = { checks: "read", statuses: "read" };

/** What would keep the triage workflow from working, or make it unsafe. */
export function* triageProblems(yamlText: string, watched: Workflow[]): Iterable<string> {
  const workflow = parseWorkflow(yamlText);
  if (typeof workflow === "string" || lateralSteps(workflow).length === 0) {
    yield "It is not a valid workflow with a step that uses Lateral; make it again with `lateral init --force`.";
    return;
  }
  if (lateralSteps(workflow).some(({ uses }) => uses === PLACEHOLDER_ACTION)) {
    yield `Replace ${PLACEHOLDER_ACTION} with the address of the Action.`;
  }
  const triggers = triggersOf(workflow);
  for (const { name } of watched) {
    if (!hearsOf(workflow, name))
      yield `Add "${name}" to on.workflow_run.workflows, or its failures go unseen.`;
  }
  if (!("issue_comment" in triggers)) yield "Add the issue_comment trigger, or /lateral gets no answer.";

  for (const [id, job] of Object.entries(mapping(workflow.jobs))) {
    const steps = stepsOf(job);
    if (steps.some((step) => isCheckout(step) && /head|refs\/pull/.test(text(mapping(step.with).ref)))) {
      yield `Job "${id}" checks out a pull request beside a write token; remove that step.`;
    }
  }
  yield* missingPermissions(workflow, NEEDED);
}

/** What Lateral works without, but not as well. A file that an earlier `init` wrote lacks these. */
export function* triageUpdates(yamlText: string, plan: GatePlan, otherCi: string[]): Iterable<string> {
  const workflow = mapping(parseWorkflow(yamlText));
  if (lateralSteps(workflow).length === 0) return;
  const triggers = triggersOf(workflow);
  for (const { name } of plan.awaited.filter((awaited) => !plan.watched.includes(awaited))) {
    if (!hearsOf(workflow, name))
      yield `Add "${name}" to on.workflow_run.workflows. When it ends last, Lateral waits for the next sweep.`;
  }
  if (otherCi.length > 0 && !hearsOtherCi(workflow))
    yield `Add the check_suite and status triggers, or the results of ${otherCi.join(" and ")} go unseen.`;
  if ("schedule" in triggers)
    yield `Move the schedule to ${SWEEP_FILE}. In a public repository, GitHub disables a file that has one after 60 idle days, and in a fork from the start.`;
  if (!lateralSteps(workflow).some((step) => "self-test" in mapping(step.with)))
    yield 'Add the self-test, which the "Run workflow" button starts.';
  yield* missingPermissions(workflow, USEFUL);
}

/** GitHub does not start a called workflow that asks for more than its caller has. */
export function* sweepProblems(sweepYaml: string, files: WorkflowFiles): Iterable<string> {
  const sweep = parseWorkflow(sweepYaml);
  if (typeof sweep === "string") {
    yield "It is not a valid workflow; make it again with `lateral init --force`.";
    return;
  }
  const job = mapping(Object.values(mapping(sweep.jobs))[0]);
  const file = triageFileIn(files);
  const called = mapping(parseWorkflow(files.get(file) ?? ""));
  if (!text(job.uses).endsWith(`/${file}`) || !("workflow_call" in triggersOf(called))) {
    yield `It must call ${file}, which must have the workflow_call trigger. Run \`lateral init --force\`, or delete it if you use the App.`;
    return;
  }
  const granted = permissionsOf(job, sweep);
  const needs = Object.values(mapping(called.jobs)).map((job) => permissionsOf(job, called));
  for (const line of unique(needs.flatMap((need) => lacking(need, granted))))
    yield `Add "${line}" to its permissions, since ${file} asks for that.`;
}

export function hearsOtherCi(triage: Mapping): boolean {
  return "status" in triggersOf(triage) || "check_suite" in triggersOf(triage);
}

function* missingPermissions(workflow: Mapping, needs: Mapping): Iterable<string> {
  for (const [id, job] of Object.entries(mapping(workflow.jobs))) {
    if (!stepsOf(job).some((step) => isLateralStep(step) && !mapping(step.with)["find-only"])) continue;
    for (const line of lacking(needs, permissionsOf(job, workflow)))
      yield `Add "${line}" to the permissions of job "${id}".`;
  }
}

function permissionsOf(job: unknown, workflow: Mapping): unknown {
  return mapping(job).permissions ?? workflow.permissions;
}

/** The lines that `granted` would need. */
function lacking(needs: unknown, granted: unknown): string[] {
  if (granted === "write-all") return [];
  return Object.entries(mapping(needs))
    .filter(([scope, level]) => level !== "none" && ![level, "write"].includes(mapping(granted)[scope]))
    .map(([scope, level]) => `${scope}: ${level}`);
}
