import { isDeepStrictEqual } from "node:util";
import { oneLine } from "../../../core/text.ts";
import { conditionOf, type Lookup, resolve } from "../workflows/expression.ts";
import { legsOf, matrixOf } from "../workflows/matrix.ts";
import {
  compact,
  isMapping,
  list,
  type Mapping,
  mapping,
  mapValues,
  parseWorkflow,
  stepsOf,
  text,
  without,
} from "../workflows/yaml.ts";
import { withoutCacheWrites } from "./caches.ts";
import { isCheckout, titleOf } from "./step-kinds.ts";

interface Meaning {
  name: string;
  settings: Mapping;
  steps: { title: string; meaning: unknown }[];
}

const AS_WRITTEN: Lookup = () => undefined;

/** How a gate differs from the one that CI would give now, in what its jobs do. It may have more for another CI. */
export function driftBetween(expectedYaml: string, actualYaml: string, hasOtherCi = false): string[] {
  const actual = meaningsOf(actualYaml);
  const take = (matches: (job: Meaning) => boolean): Meaning | undefined => {
    const index = actual.findIndex(matches);
    return index === -1 ? undefined : actual.splice(index, 1)[0];
  };
  // Jobs of different workflows can share a name, so those that agree are paired first.
  const changed = meaningsOf(expectedYaml).filter(
    (job) => !take((other) => other.name === job.name && differences(job, other).length === 0),
  );
  const drift = changed.flatMap((job) => {
    const other = take(({ name }) => name === job.name);
    return other
      ? differences(job, other).map((difference) => `Job "${job.name}" ${difference}.`)
      : [`CI has a job "${job.name}" that the gate lacks.`];
  });
  if (hasOtherCi) return drift;
  return [
    ...drift,
    ...actual.map(({ name }) => `The gate has a job "${name}" that does not mirror one of CI.`),
  ];
}

function differences(ci: Meaning, gate: Meaning): string[] {
  const settings = Object.keys(ci.settings)
    .filter((key) => !isDeepStrictEqual(ci.settings[key], gate.settings[key]))
    .map((key) => `differs from CI in \`${key}\``);
  const at = [...ci.steps, ...gate.steps].findIndex(
    (_, index) => !isDeepStrictEqual(ci.steps[index]?.meaning, gate.steps[index]?.meaning),
  );
  if (at === -1) return settings;
  const title = oneLine((ci.steps[at] ?? gate.steps[at])?.title ?? "", 60);
  return [
    ...settings,
    ci.steps[at] ? `does not run the step "${title}" as CI does` : `has a step "${title}" that CI lacks`,
  ];
}

function meaningsOf(yamlText: string): Meaning[] {
  const workflow = mapping(parseWorkflow(yamlText));
  const jobs = mapping(workflow.jobs);
  const nameOf = (id: unknown): string => text(normal(mapping(jobs[text(id)]).name ?? id));
  return Object.entries(jobs).map(([id, definition]) => {
    const job = mapping(definition);
    const matrix = matrixOf(job);
    const legs = legsOf(matrix)?.map(({ values }) =>
      JSON.stringify(Object.entries(mapping(normal(values))).sort()),
    );
    const defaults = { ...mapping(mapping(workflow.defaults).run), ...mapping(mapping(job.defaults).run) };
    const settings = {
      "runs-on": list(job["runs-on"]),
      needs: list(job.needs).map(nameOf).sort(),
      matrix: legs?.sort() ?? matrix,
      env: { ...mapping(workflow.env), ...mapping(job.env) },
      container: job.container,
      services: job.services,
    };
    const steps = stepsOf(job)
      .flatMap(withoutCacheWrites)
      .map((step) => ({
        title: titleOf(step),
        meaning: stepMeaning(step.run ? { ...defaults, ...step } : step),
      }));
    return { name: nameOf(id), settings: mapping(normal(settings)), steps };
  });
}

function stepMeaning(step: Mapping): unknown {
  const meaning = {
    ...without(step, "name", "id", "timeout-minutes"),
    if: conditionOf(step.if, AS_WRITTEN).code,
  };
  // The audit sees to the commit, and any version of the action gives the same files.
  const checkout = { uses: "checkout", with: without(step.with, "ref", "persist-credentials") };
  return normal(compact(isCheckout(step) ? { ...meaning, ...checkout } : meaning));
}

/** One spelling for values that a run cannot tell apart. */
function normal(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normal);
  if (isMapping(value)) return mapValues(value, normal);
  const lines = text(resolve(value, AS_WRITTEN)).split("\n");
  return lines
    .map((line) => line.trimEnd())
    .filter((line) => line && !line.trimStart().startsWith("# "))
    .join("\n");
}
