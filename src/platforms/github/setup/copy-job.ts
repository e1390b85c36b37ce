import { known, type Lookup, resolve, type Term, termOf } from "../workflows/expression.ts";
import { legLookup, legsOf, narrowed } from "../workflows/matrix.ts";
import {
  compact,
  filled,
  isMapping,
  type Mapping,
  mapping,
  mapValues,
  stepsOf,
  text,
  without,
} from "../workflows/yaml.ts";
import { expectsFreshCache } from "./caches.ts";
import { copySteps, NOT_ON_PULL_REQUESTS, PATH_FILTER } from "./copy-steps.ts";
import { isScriptedFilter, scriptedOutput } from "./path-filters.ts";
import { needsSecrets, secretsIn } from "./secrets.ts";
import { doesWork, isCheckout, movesArtifact } from "./step-kinds.ts";

export type CopiedJob =
  | { kind: "left-out"; reason: string; outputs: Record<string, Term> }
  | {
      kind: "kept";
      /** All but its name, `needs` and `if`. */
      body: Mapping;
      /** The outputs that are known without running it. */
      outputs: Record<string, Term>;
      /** Why it is of no use unless another job reads its outputs. */
      helperOnly: string | null;
      dropped: { step: string | null; reason: string }[];
      emptiedVariables: string[];
    };

export interface JobSource {
  id: string;
  job: Mapping;
  /** A strategy that has moved here from a calling job, already in the gate's terms. */
  callerStrategy: unknown;
  workflow: Mapping;
  lookup: Lookup;
  /** The lines of all workflows as JSON, in lower case, to see how an output is used. */
  readers: string[];
}

const NO_CHECKOUT = "it does not check out the code";
const READABLE_SCOPES = ["actions", "checks", "issues", "packages", "pull-requests", "statuses"];

/** One job of CI as the gate may run it. */
export function copyJob({ id, job, callerStrategy, workflow, lookup: outer, readers }: JobSource): CopiedJob {
  const lookup: Lookup = (path) =>
    path[0] === "matrix" && !job.strategy && !callerStrategy ? known("") : outer(path);
  const resolved = (value: unknown): Mapping => mapping(resolve(value, lookup));
  const leftOut = (reason: string, outputs = {}): CopiedJob => ({ kind: "left-out", reason, outputs });
  if (resolve(job.environment, lookup)) return leftOut("it uses an environment, which can hold secrets");

  const env = { ...resolved(workflow.env), ...resolved(job.env) };
  const emptiedVariables = Object.keys(env).filter((name) => secretsIn(env[name]).length > 0);
  const lowerCased = emptiedVariables.map((name) => name.toLowerCase());
  const { steps, dropped, obstacle, lookup: afterSteps } = copySteps(stepsOf(job), lookup, lowerCased);

  const isFilter = isScriptedFilter(id, job);
  const terms = Object.entries(mapping(job.outputs)).map(([name, value]): [string, Term] => {
    const term = termOf(value, afterSteps);
    const assumed =
      isFilter && term.value === undefined ? scriptedOutput(name.toLowerCase(), readers) : undefined;
    // An output is always text.
    return [name.toLowerCase(), assumed ?? (term.value === undefined ? term : known(text(term.value)))];
  });
  const outputs = Object.fromEntries(terms.filter(([, { value }]) => value !== undefined));
  const liveOutputs = Object.entries(mapping(job.outputs)).filter(([name]) => !outputs[name.toLowerCase()]);
  if (obstacle) return leftOut(obstacle);
  if (job.needs && steps.some(expectsFreshCache)) {
    return leftOut("it takes an earlier job's files from a cache, which the gate does not save", outputs);
  }

  const filters = (isFilter && terms.length > 0) || (!steps.some(doesWork) && dropped.some(isFilterStep));
  const hasCode = stepsOf(job).some((step) => isCheckout(step) || movesArtifact(step, "download"));
  const emptied = steps.some(doesWork)
    ? null
    : dropped.findLast(({ reason }) => reason !== NOT_ON_PULL_REQUESTS);
  const helperOnly = filters ? PATH_FILTER : (emptied?.reason ?? (hasCode ? null : NO_CHECKOUT));
  if (helperOnly && liveOutputs.length === 0) return leftOut(helperOnly, outputs);

  // A variable that no step asks about is one that the job expects to have.
  const conditions = stepsOf(job)
    .map((step) => text(step.if))
    .join("\n");
  const expected = emptiedVariables.filter(
    (name) => name in mapping(job.env) && !conditions.includes(`env.${name}`),
  );
  const settings = mapValues(
    {
      "runs-on": job["runs-on"],
      "timeout-minutes": job["timeout-minutes"],
      container: job.container,
      services: job.services,
    },
    (value) => resolve(value, lookup),
  );
  const secrets = secretsIn([settings, expected.map((name) => env[name])]);
  if (secrets.length > 0) return leftOut(needsSecrets(secrets), outputs);

  const isComputed = (value: unknown): boolean => typeof resolve(value, lookup) === "string";
  if ([job.strategy, job.env, workflow.env].some(isComputed)) {
    return leftOut("its whole strategy or env is known only at run time", outputs);
  }
  const strategy = callerStrategy ? mapping(callerStrategy) : resolved(job.strategy);
  const hasNoLegs = !strategy.matrix || legsOf(strategy.matrix)?.length === 0;
  if (mapping(job.strategy).matrix && hasNoLegs) return leftOut("its matrix is empty in the gate", outputs);
  const required = requiredLegs(strategy.matrix, resolve(job["continue-on-error"], lookup));
  if (required === null) return leftOut("it is allowed to fail", outputs);
  const run = { ...mapping(resolved(workflow.defaults).run), ...mapping(resolved(job.defaults).run) };
  const body = compact({
    ...filled(settings),
    // A service is switched off by giving it no image.
    services: compact(
      mapValues(settings.services, (service) => (mapping(service).image === "" ? undefined : service)),
    ),
    permissions: readOnly(job.permissions ?? workflow.permissions),
    // One leg's failure must not cancel the evidence of another.
    strategy: required.matrix ? { ...strategy, "fail-fast": false, matrix: required.matrix } : undefined,
    env: without(env, ...emptiedVariables),
    defaults: compact({ run: filled(run) }),
    outputs: resolve(Object.fromEntries(liveOutputs), afterSteps),
    steps,
  });
  const legs =
    required.matrix === strategy.matrix
      ? []
      : [{ step: null, reason: "some of its legs are allowed to fail" }];
  return { kind: "kept", body, outputs, helperOnly, dropped: [...legs, ...dropped], emptiedVariables };
}

function isFilterStep({ reason }: { reason: string }): boolean {
  return reason === PATH_FILTER;
}

/** In the gate every job must pass, so one that CI lets fail would turn down every patch. Null if all may fail. */
function requiredLegs(matrix: unknown, mayFail: unknown): { matrix: unknown } | null {
  if (mayFail === true) return null;
  const legs = legsOf(matrix);
  if (!mayFail || !legs || !isMapping(matrix)) return { matrix };
  const required = legs.filter((leg) => resolve(mayFail, legLookup(leg)) !== true);
  if (required.length === 0) return null;
  return { matrix: required.length < legs.length ? (narrowed(matrix, required) ?? matrix) : matrix };
}

function readOnly(permissions: unknown): Mapping | undefined {
  const scopes = READABLE_SCOPES.filter((scope) => mapping(permissions)[scope] === "read");
  if (mapping(permissions).packages === "write") scopes.push("packages");
  return scopes.length > 0
    ? Object.fromEntries(["contents", ...scopes].map((scope) => [scope, "read"]))
    : undefined;
}
