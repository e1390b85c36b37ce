import picomatch from "picomatch";
import { type Config, namesWorkflow } from "../../../core/config.ts";
import { list, type Mapping, mapping, parseWorkflow, stepsOf, text, triggersOf } from "../workflows/yaml.ts";

export const WORKFLOW_FOLDER = ".github/workflows";
export const TRIAGE_FILE = "lateral.yml";
export const SWEEP_FILE = "lateral-sweep.yml";

/** The text of each file in the workflow folder, by its name. */
export type WorkflowFiles = ReadonlyMap<string, string>;

export interface Workflow {
  file: string;
  /** The name by which `workflow_run` knows it. */
  name: string;
  definition: Mapping;
}

/** Something of CI that the gate lacks, or has in another form. */
export interface Remark {
  workflow: string;
  job: string | null;
  step: string | null;
  reason: string;
}

export type CiEvent = "pull_request" | "push";

export interface Ci {
  event: CiEvent;
  workflows: Workflow[];
  /** The watched workflows that can hold a pull request's push up, whether they test it or not. */
  awaited: Workflow[];
  /** Every workflow that could be read, the reusable ones included. */
  all: Workflow[];
  leftOut: Remark[];
}

const MAIN_BRANCHES = ["main", "master", "trunk", "develop"];
const SIDE_BRANCH = /release|stable|backport|hotfix|maint|gh-pages|^v?[\d[]/i;

/** The workflows that test a pull request: those on `pull_request`, else those on a push to any branch. */
export function findCi(files: WorkflowFiles, config: Config, only?: CiEvent): Ci {
  const leftOut: Remark[] = [];
  const leaveOut = (workflow: string, reason: string): void =>
    void leftOut.push({ workflow, job: null, step: null, reason });
  const all: Workflow[] = [];
  for (const [file, content] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (file === config.gateWorkflow || file === SWEEP_FILE || isTriageWorkflow(content)) continue;
    const definition = parseWorkflow(content);
    if (typeof definition === "string") leaveOut(file, "it is not a valid workflow");
    else all.push({ file, name: text(definition.name) || `${WORKFLOW_FOLDER}/${file}`, definition });
  }

  const isWatched = (workflow: Workflow): boolean =>
    config.workflows.length === 0 ||
    config.workflows.some((entry) => namesWorkflow(entry, namesOf(workflow)));
  const onPullRequests = all.filter(isWatched).some((workflow) => !whyNotCi(workflow, "pull_request"));
  const event = only ?? (onPullRequests ? "pull_request" : "push");
  const workflows = all.filter((workflow) => {
    const reason = whyNotCi(workflow, event) ?? (isWatched(workflow) ? null : "the config does not watch it");
    if (reason && !("workflow_call" in triggersOf(workflow.definition))) leaveOut(workflow.file, reason);
    return reason === null;
  });
  const awaited = all
    .filter(isWatched)
    .filter((workflow) => "pull_request" in triggersOf(workflow.definition) || !whyNotCi(workflow, "push"));
  return { event, workflows, awaited, all, leftOut };
}

/** What the config's `workflows` may call it. */
export function namesOf({ file, name }: Workflow): string[] {
  return [file, name, `${WORKFLOW_FOLDER}/${file}`];
}

/** The file that holds the triage workflow, or would. */
export function triageFileIn(files: WorkflowFiles): string {
  return [...files].find(([, content]) => isTriageWorkflow(content))?.[0] ?? TRIAGE_FILE;
}

/** The Action's address is the user's to choose, so the workflow is known by its inputs or by the Action's name. */
function isTriageWorkflow(content: string): boolean {
  const definition = mapping(parseWorkflow(content));
  const triggers = triggersOf(definition);
  return !("pull_request" in triggers || "push" in triggers) && lateralSteps(definition).length > 0;
}

export function lateralSteps(definition: Mapping): Mapping[] {
  return Object.values(mapping(definition.jobs)).flatMap(stepsOf).filter(isLateralStep);
}

export function isLateralStep(step: Mapping): boolean {
  const inputs = mapping(step.with);
  const hasOwnInputs = "find-only" in inputs || ("pull-request" in inputs && "openai-api-key" in inputs);
  return hasOwnInputs || /\/lateral(?:-action)?@/i.test(text(step.uses));
}

function whyNotCi({ definition }: Workflow, event: CiEvent): string | null {
  const triggers = triggersOf(definition);
  if (!(event in triggers)) {
    return "pull_request_target" in triggers
      ? "it runs on pull_request_target, with secrets"
      : "it does not run on pull requests";
  }
  const filters = mapping(triggers[event]);
  const branches = list(filters.branches).map(text).filter(Boolean);
  if (event === "push") {
    const onlyTags = ("tags" in filters || "tags-ignore" in filters) && !("branches-ignore" in filters);
    const anyBranch = branches.length > 0 ? branches.some((glob) => glob.includes("*")) : !onlyTags;
    return anyBranch ? null : "it does not run on pull requests";
  }
  const types = list(filters.types);
  if (types.length > 0 && !types.includes("synchronize"))
    return "it does not run when a pull request gets a push";
  const isSide = (glob: string): boolean =>
    SIDE_BRANCH.test(glob) && !MAIN_BRANCHES.some((branch) => picomatch.isMatch(branch, glob));
  return branches.length > 0 && branches.every(isSide) ? "it runs only for release branches" : null;
}
