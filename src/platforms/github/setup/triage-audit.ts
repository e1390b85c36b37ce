import picomatch from "picomatch";
import { list, mapping, parseWorkflow, stepsOf, text, triggersOf } from "../workflows/yaml.ts";
import { isCheckout } from "./step-kinds.ts";
import { asFilter, PLACEHOLDER_ACTION } from "./triage-workflow.ts";
import { isLateralStep, lateralSteps, type Workflow } from "./workflows.ts";

const NEEDED_SCOPES = ["actions", "contents", "pull-requests"];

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
  const patterns = list(mapping(triggers.workflow_run).workflows).map(text).filter(Boolean);
  for (const { name } of watched) {
    const matches = (pattern: string): boolean =>
      pattern === name || pattern === asFilter(name) || picomatch.isMatch(name, pattern, { dot: true });
    if (!patterns.some(matches))
      yield `Add "${name}" to on.workflow_run.workflows, or its failures go unseen.`;
  }
  if (!("issue_comment" in triggers)) yield "Add the issue_comment trigger, or /lateral gets no answer.";

  for (const [id, job] of Object.entries(mapping(workflow.jobs))) {
    const steps = stepsOf(job);
    if (steps.some((step) => isCheckout(step) && /head|refs\/pull/.test(text(mapping(step.with).ref)))) {
      yield `Job "${id}" checks out a pull request beside a write token; remove that step.`;
    }
    const writes = steps.some((step) => isLateralStep(step) && !mapping(step.with)["find-only"]);
    const permissions = mapping(job).permissions ?? workflow.permissions;
    if (!writes || permissions === "write-all") continue;
    for (const scope of NEEDED_SCOPES.filter((scope) => mapping(permissions)[scope] !== "write")) {
      yield `Add "${scope}: write" to the permissions of job "${id}".`;
    }
  }
}
