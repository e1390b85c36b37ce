import { unique } from "../../../core/text.ts";
import { auditJob } from "../workflows/audit.ts";
import {
  allOf,
  anyOf,
  conditionOf,
  known,
  type Lookup,
  partOf,
  resolve,
  STATUS_FUNCTION,
  type Term,
} from "../workflows/expression.ts";
import { expression, list, type Mapping, mapping, stepsOf, text } from "../workflows/yaml.ts";
import { type Call, calledOutput, calledScopes } from "./calls.ts";
import { copyJob } from "./copy-job.ts";
import { NOT_ON_PULL_REQUESTS } from "./copy-steps.ts";
import { AGGREGATE, otherRoleOf } from "./job-roles.ts";
import { forkCondition, githubFact } from "./ordinary-pull.ts";
import { scriptedOutput } from "./path-filters.ts";
import { freeId, type GateJob, type Placement, type Scope, SKIPPED, startedScope } from "./placement.ts";
import { secretTerm } from "./secrets.ts";
import { movesArtifact } from "./step-kinds.ts";
import type { Ci, Remark } from "./workflows.ts";

export interface MergedCi {
  jobs: GateJob[];
  leftOut: Remark[];
  /** Secrets, and variables that held them, which jobs of the gate do without. */
  emptied: string[];
}

type Placements = (id: string) => Placement | undefined;

/** A job of CI on its way into the gate. */
interface IncomingJob extends Call {
  upstream: Placement[];
  /** The outputs that it reads and the gate lacks. */
  lost: Set<string>;
  emptied: Set<string>;
}

/** Calls in a matrix multiply, and no workflow file could hold more. */
const MAX_JOBS = 2_000;

/** Puts the jobs of all CI workflows, and of those that they call, side by side. */
export function mergeCi(ci: Ci): MergedCi {
  const merger = new Merger(ci);
  for (const workflow of ci.workflows) merger.placeAll(startedScope(workflow));
  return merger.finish();
}

class Merger {
  readonly #ci: Ci;
  readonly #readers: string[];
  readonly #jobs: GateJob[] = [];
  readonly #leftOut: Remark[] = [];
  readonly #emptied = new Set<string>();
  #visited = 0;

  constructor(ci: Ci) {
    this.#ci = ci;
    this.#readers = JSON.stringify(ci.all, null, 1)
      .toLowerCase()
      .split("\n")
      .filter((line) => line.includes(".outputs."));
  }

  placeAll(scope: Scope): { all: Placement[]; of: Placements } {
    const jobs = new Map(
      Object.entries(mapping(scope.workflow.definition.jobs)).map((entry) => [entry[0].toLowerCase(), entry]),
    );
    const placed = new Map<string, Placement>();
    const of: Placements = (name) => {
      const key = name.toLowerCase();
      const [id, job] = jobs.get(key) ?? [];
      if (id !== undefined && !placed.has(key)) {
        // Jobs that need each other never run.
        placed.set(key, SKIPPED);
        placed.set(key, this.#place(id, mapping(job), scope, of));
      }
      return placed.get(key);
    };
    return { all: [...jobs.keys()].flatMap((id) => of(id) ?? []), of };
  }

  finish(): MergedCi {
    // A job comes after those that it needs, so going backwards frees whole chains.
    const jobs: GateJob[] = [];
    for (const job of this.#jobs.toReversed()) {
      if (!job.helperOnly || jobs.some(({ needs }) => needs.includes(job.id))) jobs.unshift(job);
      else this.#leftOut.push({ workflow: job.workflow, job: job.name, step: null, reason: job.helperOnly });
    }
    return { jobs, leftOut: this.#leftOut, emptied: [...this.#emptied].sort() };
  }

  #place(id: string, job: Mapping, scope: Scope, placements: Placements): Placement {
    const upstream = list(job.needs).map((need) => placements(text(need)) ?? SKIPPED);
    const [lost, emptied] = [new Set<string>(), new Set<string>()];
    const waitFor = unique([...scope.waitFor, ...upstream.flatMap((placement) => placement.waitFor)]);
    const inScope = this.#lookup(scope, placements, lost, emptied);
    const lookup: Lookup = (path) =>
      inScope(path) ??
      (path[0] === "needs" && waitFor.length === 0 ? known(partOf({}, path.slice(1))) : undefined);
    // A job that skips a colleague's pull request, since the push has run it already, is a check all the same.
    const own = anyOf([conditionOf(job.if, lookup), forkCondition(job.if, lookup)]);
    const incoming: IncomingJob = {
      id,
      job,
      name: scope.namePrefix + (text(resolve(job.name, lookup)).trim() || id),
      scope,
      lookup,
      waitFor,
      condition: allOf([scope.condition, own]),
      upstream,
      lost,
      emptied,
    };

    const role = otherRoleOf(id, job);
    if (role === AGGREGATE) return this.#leaveOut(incoming, role);
    if (own.value === false && lost.size === 0) return this.#skip(incoming, role ?? NOT_ON_PULL_REQUESTS);
    if (upstream.includes(SKIPPED) && !STATUS_FUNCTION.test(own.code)) {
      return this.#skip(incoming, role ?? "it needs a job that does not run for an ordinary pull request");
    }
    if (role) return this.#leaveOut(incoming, role);
    if (++this.#visited > MAX_JOBS) return this.#leaveOut(incoming, "the gate has too many jobs");
    return job.uses ? this.#inline(incoming) : this.#copy(incoming);
  }

  #lookup(scope: Scope, placements: Placements, lost: Set<string>, emptied: Set<string>): Lookup {
    return ([context, ...path]) => {
      const [name = "", field, output] = path;
      if (context === "github") {
        if (name === "workflow") return known((scope.callers[0] ?? scope.workflow).name);
        return githubFact(path, this.#ci.event);
      }
      if (context === "inputs") return name ? scope.input(name) : known({});
      if (context === "secrets" && name) {
        return scope.secret(name) ?? secretTerm(name, (secret) => emptied.add(secret));
      }
      if ((context !== "needs" && context !== "jobs") || name === "" || name === "*") return undefined;
      const placement = placements(name) ?? SKIPPED;
      if (field === "result") return placement.result;
      const term = placement.output(output ?? "");
      if (!term) lost.add(name);
      return term ?? known("");
    };
  }

  #copy(incoming: IncomingJob): Placement {
    const { job, name, scope, lookup, waitFor, condition, upstream, lost, emptied } = incoming;
    const copy = copyJob({
      id: incoming.id,
      job,
      callerStrategy: scope.strategy,
      workflow: scope.workflow.definition,
      lookup,
      readers: this.#readers,
    });
    if (copy.kind === "left-out")
      return this.#leaveOut(incoming, lostOutputs(lost) ?? copy.reason, copy.outputs);
    const downloads = stepsOf(copy.body).some((step) => movesArtifact(step, "download"));
    const obstacle =
      lostOutputs(lost) ??
      (downloads && upstream.some(({ lostArtifacts }) => lostArtifacts)
        ? "it needs the artifacts of a job that was left out"
        : auditJob({ ...copy.body, name, if: expression(condition.code) }));
    if (obstacle) return this.#leaveOut(incoming, obstacle, copy.outputs);

    const workflow = startedFile(scope);
    const id = freeId(scope.idPrefix + incoming.id, workflow, this.#jobs);
    this.#jobs.push({
      id,
      name,
      workflow,
      needs: waitFor,
      condition,
      body: copy.body,
      helperOnly: copy.helperOnly,
    });
    for (const { step, reason } of copy.dropped) this.#leftOut.push({ workflow, job: name, step, reason });
    for (const secret of [...emptied, ...copy.emptiedVariables]) this.#emptied.add(secret);
    const live = Object.keys(mapping(copy.body.outputs));
    return {
      waitFor: [id],
      result: { code: `needs.${id}.result` },
      output(output) {
        if (output === "") return { code: `needs.${id}.outputs` };
        const spelling = live.find((other) => other.toLowerCase() === output);
        return copy.outputs[output] ?? (spelling ? { code: `needs.${id}.outputs.${spelling}` } : known(""));
      },
      lostArtifacts: false,
    };
  }

  #inline(incoming: IncomingJob): Placement {
    // Reading the inputs now shows whether they come from a job that was left out.
    resolve(incoming.job.with, incoming.lookup);
    const scopes = calledScopes(incoming, this.#ci.all);
    if (typeof scopes === "string") return this.#leaveOut(incoming, scopes);
    const obstacle = lostOutputs(incoming.lost);
    if (obstacle) return this.#leaveOut(incoming, obstacle);

    const runs = scopes.map((scope) => ({ scope, ...this.placeAll(scope) }));
    const placed = runs.flatMap(({ all }) => all).filter((placement) => placement !== SKIPPED);
    const last = runs.at(-1);
    if (!last || placed.length === 0) return SKIPPED;
    const waitFor = unique(placed.flatMap((placement) => placement.waitFor));
    const failed = waitFor.map((id) => `needs.${id}.result == 'failure'`).join(" || ");
    return {
      // An output may pass on an input, and so read what the caller needs.
      waitFor: unique([...incoming.waitFor, ...waitFor]),
      result: failed ? { code: `(${failed}) && 'failure' || 'success'`, compound: true } : known("success"),
      output: (name) => {
        const lost = new Set<string>();
        const term = calledOutput(
          last.scope.workflow,
          name,
          this.#lookup(last.scope, last.of, lost, new Set()),
        );
        return lost.size > 0 ? undefined : term;
      },
      lostArtifacts: placed.some(({ lostArtifacts }) => lostArtifacts),
    };
  }

  #skip({ scope, name }: IncomingJob, reason: string): Placement {
    this.#leftOut.push({ workflow: startedFile(scope), job: name, step: null, reason });
    return SKIPPED;
  }

  /** The job runs in CI, so those that need it go on as if it had passed. */
  #leaveOut(incoming: IncomingJob, reason: string, outputs: Record<string, Term> = {}): Placement {
    const { job, waitFor, upstream } = incoming;
    this.#skip(incoming, reason);
    const uploads = Boolean(job.uses) || stepsOf(job).some((step) => movesArtifact(step, "upload"));
    return {
      waitFor,
      result: known("success"),
      output: (name) => outputs[name] ?? scriptedOutput(name, this.#readers),
      lostArtifacts: uploads || upstream.some(({ lostArtifacts }) => lostArtifacts),
    };
  }
}

function startedFile({ callers, workflow }: Scope): string {
  return (callers[0] ?? workflow).file;
}

function lostOutputs(lost: Set<string>): string | null {
  return lost.size > 0 ? `it reads outputs of ${[...lost].join(", ")}, which was left out` : null;
}
