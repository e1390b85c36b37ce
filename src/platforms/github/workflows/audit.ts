import { matrixOf } from "./matrix.ts";
import {
  dispatchInputsOf,
  expression,
  isMapping,
  list,
  type Mapping,
  mapping,
  parseWorkflow,
  stepsOf,
} from "./yaml.ts";

export interface WorkflowAudit {
  /** Why no patch may be run by this workflow. */
  problems: string[];
  /** Why code from forks and Dependabot may not be run by it. */
  unsafeForStrangers: string[];
}

interface Job {
  /** How a sentence about it starts. */
  label: string;
  settings: Mapping;
  steps: Mapping[];
}

export const MAX_WORKFLOW_BYTES = 500_000;
const INPUTS = ["key", "sha", "checks"];
const KEY = expression("inputs.key");
const SHA = expression("inputs.sha");
export const RUN_NAME = `lateral ${KEY} ${SHA}`;
// Larger runners carry names that their owners choose, so they cannot be told from self-hosted ones.
const HOSTED_RUNNER =
  /^(?:ubuntu-(?:latest|slim|\d\d\.04(?:-arm)?)|windows-(?:latest|20\d\d|11-arm)|macos-(?:latest|\d\d)(?:-intel|-x?large)?)$/i;

/** Checks that the gate workflow tests the commit it is given, and holds nothing that a patch could steal. */
export function auditGateWorkflow(yamlText: string): WorkflowAudit {
  const workflow = parseWorkflow(yamlText);
  if (typeof workflow === "string") return { problems: [workflow], unsafeForStrangers: [] };

  const jobs = Object.entries(mapping(workflow.jobs)).map(([id, job]) => jobOf(`Job "${id}"`, job));
  const problems = [
    ...dispatchProblems(workflow),
    ...checkoutProblems(jobs),
    ...sharedProblems("The workflow", { ...workflow, jobs: null }),
    ...jobs.flatMap((job) => [...jobProblems(job, workflow), ...sharedProblems(job.label, job.settings)]),
  ];
  return { problems, unsafeForStrangers: jobs.flatMap((job) => [...risksFromStrangers(job, workflow)]) };
}

/** What would keep a job out of a read-only gate workflow, without the remedy. */
export function auditJob(settings: Mapping): string | null {
  const job = jobOf("it", settings);
  const [problem] = [
    ...foreignCheckouts([job]),
    ...jobProblems(job, { permissions: {} }),
    ...sharedProblems(job.label, settings),
  ];
  return problem?.split(";")[0] ?? null;
}

function jobOf(label: string, job: unknown): Job {
  const settings = mapping(job);
  return { label, settings, steps: stepsOf(settings) };
}

function* dispatchProblems(workflow: Mapping): Iterable<string> {
  const inputs = dispatchInputsOf(workflow);
  const missing = INPUTS.filter((name) => !(name in inputs));
  if (missing.length > 0) {
    yield `Lateral cannot start the workflow; declare ${missing.join(", ")} under on.workflow_dispatch.inputs.`;
  }
  for (const [name, input] of Object.entries(inputs)) {
    const needsValue = mapping(input).required === true && (mapping(input).default ?? null) === null;
    if (needsValue && !INPUTS.includes(name)) {
      yield `Input "${name}" is required but Lateral does not send it; give it a default or make it optional.`;
    }
  }
  if (canonical(workflow["run-name"]) !== RUN_NAME) {
    yield `Lateral finds its runs by name; set run-name to "${RUN_NAME}".`;
  }
}

function* checkoutProblems(jobs: Job[]): Iterable<string> {
  if (jobs.every((job) => checkoutRefs(job).length === 0)) {
    yield `No job checks out the commit under test; add an actions/checkout step with "ref: ${SHA}".`;
  }
  yield* foreignCheckouts(jobs);
}

function* foreignCheckouts(jobs: Job[]): Iterable<string> {
  for (const job of jobs.filter((job) => checkoutRefs(job).some((ref) => ref !== SHA))) {
    yield `${job.label} checks out something other than the commit under test, so any patch could pass; give every checkout of this repository "ref: ${SHA}".`;
  }
}

function checkoutRefs({ steps }: Job): string[] {
  return steps
    .filter((step) => /^actions\/checkout@/i.test(canonical(step.uses)))
    .map((step) => mapping(step.with))
    .filter((inputs) => {
      // Any name may be this repository's own, unless it is spelt out and goes to a folder of its own.
      const isAnother = /^[\w.-]+\/[\w.-]+$/.test(canonical(inputs.repository)) && "path" in inputs;
      return !isAnother || canonical(inputs.ref) === SHA;
    })
    .map((inputs) => canonical(inputs.ref));
}

/** Settings that mean the same on the workflow and on a job. */
function* sharedProblems(label: string, settings: Mapping): Iterable<string> {
  if (expressionsIn(settings).some(readsSecret)) {
    yield `${label} reads a secret, which a patch could steal; remove every use of secrets other than GITHUB_TOKEN.`;
  }
  const { concurrency } = settings;
  const group = isMapping(concurrency) ? concurrency.group : concurrency;
  const isPerTrial = expressionsIn(group).some((body) => /\binputs\.key(?![\w-])/.test(body));
  if (concurrency !== undefined && !isPerTrial) {
    yield `${label} has a concurrency group that trials share, so they would cancel each other; add ${KEY} to the group or remove it.`;
  }
}

function* jobProblems({ label, settings, steps }: Job, workflow: Mapping): Iterable<string> {
  if ("uses" in settings) {
    yield `${label} calls a reusable workflow, which Lateral cannot audit; copy its steps into this workflow.`;
  }
  if ("secrets" in settings) {
    yield `${label} passes secrets to a reusable workflow, where a patch could steal them; remove its secrets key.`;
  }
  if ("environment" in settings) {
    yield `${label} uses an environment, which can hold secrets; remove its environment key.`;
  }
  if (!isReadOnly("permissions" in settings ? settings.permissions : workflow.permissions)) {
    yield `${label} is not limited to a read-only token; set permissions to "contents: read" and grant no write access.`;
  }
  if (!["", "read", "none"].includes(cacheMode(settings, workflow))) {
    yield `${label} has a cache-mode that lets a patch poison the default branch's cache; set it to read or none.`;
  }
  if ((settings["continue-on-error"] ?? false) !== false) {
    yield `${label} sets continue-on-error, so a failing patch could pass; remove that key.`;
  }
  const scripts = steps.map((step) => [step.run, mapping(step.with).script]);
  if (expressionsIn(scripts).some((body) => /\binputs(?:\.checks(?![\w-])|\.\*|(?![\w.-]))/.test(body))) {
    yield `${label} puts inputs.checks into a script, where a job name from a pull request could run as code; pass it through env instead.`;
  }
}

function* risksFromStrangers({ label, settings }: Job, workflow: Mapping): Iterable<string> {
  if (!["read", "none"].includes(cacheMode(settings, workflow))) {
    yield `${label} can write to the default branch's cache; set cache-mode to read or none.`;
  }
  if (!runnerLabels(settings).every((runner) => typeof runner === "string" && HOSTED_RUNNER.test(runner))) {
    yield `${label} may run on a self-hosted runner; set runs-on to a standard GitHub-hosted label such as ubuntu-latest.`;
  }
}

/** Every label that the job may ask for. What cannot be resolved is left as it is, and so matches no runner. */
function runnerLabels(job: Mapping): unknown[] {
  const runsOn = job["runs-on"];
  const labels = list(isMapping(runsOn) && !("group" in runsOn) ? runsOn.labels : runsOn);
  const matrix = mapping(matrixOf(job));
  const resolved = labels.flatMap((label) => {
    const [variable, path] = /\$\{\{ matrix\.([\w.-]{1,100}) \}\}/.exec(canonical(label)) ?? [];
    if (!variable || !path || typeof matrix.include === "string") return [label];
    const [name = "", ...fields] = path.split(".");
    const values = [...list(matrix[name]), ...list(matrix.include).flatMap((leg) => list(mapping(leg)[name]))]
      .map((value) => fields.reduce((parent, field) => mapping(parent)[field], value))
      .map((value) => canonical(label).replace(variable, () => String(value)));
    return values.length > 0 ? values : [label];
  });
  const unquoted = (label: unknown): unknown =>
    /^\$\{\{ '([\w.-]+)' \}\}$/.exec(canonical(label))?.[1] ?? label;
  return resolved.length > 0 ? resolved.map(unquoted) : [null];
}

function cacheMode(job: Mapping, workflow: Mapping): string {
  return String(job["cache-mode"] ?? workflow["cache-mode"] ?? "");
}

function isReadOnly(permissions: unknown): boolean {
  if (!isMapping(permissions)) return permissions === "read-all";
  return Object.values(permissions).every((level) => level === "read" || level === "none");
}

export function readsSecret(body: string): boolean {
  return /(?<![\w.-])secrets(?![\w-])(?!\.github_token(?![\w-]))/.test(body);
}

/** The bodies of all expressions in a YAML value, with their string literals emptied. */
export function expressionsIn(value: unknown): string[] {
  if (typeof value === "string") {
    // A `}}` inside a string literal does not end the expression.
    return [...value.matchAll(/\$\{\{((?:'[^']*'?|[^'}]|\}(?!\}))*)/g)].map(([, body = ""]) =>
      canonicalBody(body).replace(/'[^']*'/g, "''"),
    );
  }
  if (Array.isArray(value)) return value.flatMap(expressionsIn);
  return Object.entries(mapping(value)).flatMap(([key, child]) => {
    const isBareCondition = key === "if" && typeof child === "string" && !child.includes("${{");
    return expressionsIn([key, isBareCondition ? expression(child) : child]);
  });
}

/** One spelling for the many that GitHub reads alike. */
function canonical(value: unknown): string {
  if (typeof value !== "string") return "";
  return value
    .trim()
    .replace(/\s+/g, " ")
    .replace(/\$\{\{([^{}]*)\}\}/g, (_, body: string) => expression(canonicalBody(body)));
}

function canonicalBody(body: string): string {
  return body
    .toLowerCase()
    .replace(/\s+/g, "")
    .replace(/\['([\w-]+)'\]/g, ".$1")
    .replaceAll("github.event.inputs", "inputs");
}
