import { known, type Lookup, literalPieces, resolve, type Term, termOf } from "../workflows/expression.ts";
import { legLookup, legName, legsOf } from "../workflows/matrix.ts";
import { type Mapping, mapping, text, triggersOf } from "../workflows/yaml.ts";
import type { Scope } from "./placement.ts";
import type { Workflow } from "./workflows.ts";

export interface Call {
  id: string;
  job: Mapping;
  /** As GitHub shows it, with the names of its own callers. */
  name: string;
  scope: Scope;
  lookup: Lookup;
  waitFor: string[];
  condition: Term;
}

const MAX_DEPTH = 10;
const DEFAULTS: Record<string, unknown> = { boolean: false, number: 0 };

/** The runs of a reusable workflow that a job starts, one for each leg, or why they cannot be inlined. */
export function calledScopes(call: Call, workflows: Workflow[]): Scope[] | string {
  const { id, job, name, scope, lookup, waitFor, condition } = call;
  const [, file] = /^[.$]\/\.github\/workflows\/([^/@]+)$/.exec(text(job.uses)) ?? [];
  if (!file) return "it calls a workflow in another repository, which cannot be audited";
  const workflow = workflows.find((other) => other.file === file);
  if (!workflow) return `it calls ${file}, which is missing or invalid`;
  const callers = [...scope.callers, scope.workflow];
  if (callers.includes(workflow) || callers.length > MAX_DEPTH) return `its calls of ${file} never end`;

  const inputs = callInterface(workflow).inputs;
  const scopeFor = (suffix: string, shownName: string, inCaller: Lookup, strategy: unknown): Scope => ({
    workflow,
    callers,
    idPrefix: `${scope.idPrefix}${id}${suffix}-`,
    namePrefix: `${shownName} / `,
    waitFor,
    condition,
    strategy,
    input(input) {
      const { default: fallback, type } = mapping(named(inputs, input));
      const given = named(job.with, input);
      return termOf(given ?? fallback ?? DEFAULTS[text(type)] ?? "", inCaller);
    },
    secret(secret) {
      if (job.secrets === "inherit" || secret === "github_token") return scope.secret(secret);
      return termOf(named(job.secrets, secret) ?? "", inCaller);
    },
  });

  const strategy = mapping(resolve(job.strategy, lookup));
  if (!strategy.matrix) return [scopeFor("", name, lookup, scope.strategy)];
  const legs = legsOf(strategy.matrix);
  if (legs) {
    return legs.map((leg, index) => {
      const inLeg: Lookup = (path) => legLookup(leg)(path) ?? lookup(path);
      return scopeFor(`-${index + 1}`, legName(name, leg), inLeg, scope.strategy);
    });
  }
  // The matrix can move to the called job only if that gives the same jobs under the same names.
  const [only, ...others] = Object.values(mapping(workflow.definition.jobs)).map(mapping);
  const canMove = literalPieces(name).length > 1 && others.length === 0 && !only?.strategy && !scope.strategy;
  return canMove
    ? [scopeFor("", name, lookup, strategy)]
    : "it calls a workflow for each leg of a matrix that is known only at run time";
}

/** An output of a reusable workflow, in terms of its jobs. */
export function calledOutput(workflow: Workflow, name: string, jobs: Lookup): Term {
  const output = named(callInterface(workflow).outputs, name);
  return output ? termOf(mapping(output).value, jobs) : known("");
}

function callInterface({ definition }: Workflow): Mapping {
  return mapping(triggersOf(definition).workflow_call);
}

function named(values: unknown, name: string): unknown {
  return Object.entries(mapping(values)).find(([key]) => key.toLowerCase() === name)?.[1];
}
