import { stringify } from "yaml";
import { RUN_NAME } from "../workflows/audit.ts";
import { allOf, anyOf, known, literalPieces, quoted, type Term } from "../workflows/expression.ts";
import { askedLegs, legsOf, nameMarks, selectable } from "../workflows/matrix.ts";
import {
  compact,
  expression,
  isMapping,
  list,
  type Mapping,
  mapping,
  mapValues,
  text,
} from "../workflows/yaml.ts";
import { withSeparateArtifacts } from "./artifacts.ts";
import type { GateJob } from "./placement.ts";

const HEADER = `# Made by \`lateral init\` from this repository's CI. \`lateral doctor\` says when it has drifted.
# It runs code that a model produced, so keep it free of credentials and keep its token read-only.
`;
/** GitHub takes expressions of up to 21,000 characters. */
const MAX_EXPRESSION_CHARS = 18_000;
const FAMILIAR_RUNNER =
  /^(?:(?:ubuntu|windows|macos)-latest|ubuntu-2[24]\.04(?:-arm)?|self-hosted|linux|x64)$/i;

const INPUTS = {
  key: { description: "Names the trial, so that Lateral finds this run.", required: true },
  sha: { description: "The commit to test.", required: true },
  checks: { description: "A JSON list of the jobs to run. Empty means all of them.", required: false },
};
const LEGS = {
  description: "A JSON object with a matrix for each job. Empty means every leg.",
  required: false,
};

export function gateWorkflow(jobs: GateJob[], forks: boolean): string {
  const head = compact({
    name: "Lateral gate",
    "run-name": RUN_NAME,
    on: { workflow_dispatch: { inputs: jobs.some(hasSelectableLegs) ? { ...INPUTS, legs: LEGS } : INPUTS } },
    permissions: { contents: "read" },
    "cache-mode": forks ? "read" : undefined,
  });
  const print = (value: Mapping): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
  const sections = Object.entries(head).map(([key, value]) => print({ [key]: value }));
  const printed = withSeparateArtifacts(jobs).map((job) =>
    print({ jobs: { [job.id]: definitionOf(job, jobs) } }).slice("jobs:\n".length),
  );
  return `${HEADER}${sections.join("\n")}\njobs:\n${printed.join("\n")}`;
}

function definitionOf(job: GateJob, jobs: GateJob[]): Mapping {
  const { id, name, needs, body } = job;
  const selection = anyOf([{ code: "inputs.checks == ''" }, ...withDependents(job, jobs).flatMap(askedFor)]);
  const condition = allOf([
    selection.code.length > MAX_EXPRESSION_CHARS ? known(true) : selection,
    job.condition,
  ]);
  const strategy = mapping(body.strategy);
  return compact({
    name: name === id ? undefined : name,
    needs,
    if: condition.value ? undefined : condition.code,
    ...body,
    "runs-on": runnerOf(body["runs-on"]),
    strategy: compact({
      ...strategy,
      matrix: hasSelectableLegs(job)
        ? selectable(id, strategy.matrix)
        : withRunners(strategy.matrix, body["runs-on"]),
    }),
  });
}

/** Jobs are listed after those that they need. */
function withDependents(job: GateJob, jobs: GateJob[]): GateJob[] {
  const found = [job];
  for (const other of jobs) if (found.some(({ id }) => other.needs.includes(id))) found.push(other);
  return found;
}

function askedFor(job: GateJob): Term[] {
  const named = nameMarks(job.name, "strategy" in job.body).map((mark) =>
    mark ? { code: `contains(inputs.checks, ${quoted(mark)})` } : known(true),
  );
  if (!hasSelectableLegs(job) || literalPieces(job.name).length === 1) return named;
  // A name that is made from the matrix can look like another job's, but `legs` is exact.
  return [{ code: askedLegs(job.id) }, allOf([{ code: "inputs.legs == ''" }, anyOf(named)])];
}

function hasSelectableLegs({ body }: GateJob): boolean {
  const { matrix } = mapping(body.strategy);
  return (legsOf(matrix)?.length ?? 0) > 0 && known(matrix).code.length < MAX_EXPRESSION_CHARS;
}

/** Passes the labels that `runs-on` takes from a matrix through `runnerOf`. */
function withRunners(matrix: unknown, runsOn: unknown): unknown {
  const [, axis] = /^\$\{\{ matrix\.([\w-]+) \}\}$/.exec(text(list(runsOn)[0])) ?? [];
  if (!axis || !isMapping(matrix)) return matrix;
  return mapValues(matrix, (value, key) => {
    if (key === axis) return runnerOf(value);
    const listsLegs = (key === "include" || key === "exclude") && Array.isArray(value);
    return listsLegs ? value.map((leg) => withRunners(leg, runsOn)) : value;
  });
}

/** Linters reject a label that they have not been told of, but take the same label as an expression. */
function runnerOf(runsOn: unknown): unknown {
  if (Array.isArray(runsOn)) return runsOn.map(runnerOf);
  if (typeof runsOn === "object" && runsOn !== null) {
    return compact({ ...runsOn, labels: runnerOf(mapping(runsOn).labels) });
  }
  if (typeof runsOn !== "string" || runsOn.includes("${{") || FAMILIAR_RUNNER.test(runsOn)) return runsOn;
  return expression(quoted(runsOn));
}
