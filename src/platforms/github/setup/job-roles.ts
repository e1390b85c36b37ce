import { isAggregate } from "../../../core/jobs.ts";
import { list, type Mapping, stepsOf, text } from "../workflows/yaml.ts";
import { actionOf, isCheckout, movesArtifact, NOTIFIES, PUBLISHES } from "./step-kinds.ts";

export const AGGREGATE = "it only sums up other jobs";

const CHECKS = /test|check|lint|build|verify|valid|dry|compile/;
const ROLES: [name: RegExp, reason: string][] = [
  [/(?:^|[^a-z])(?:deploy|publish)|^release(?:$|[ _-](?:to|please|drafter|notes|pr)\b)/, PUBLISHES],
  [/(?:^|[^a-z])(?:label(?:l?er)?|comment|notify|auto-?merge)(?:[^a-z]|$)/, NOTIFIES],
];

/** Why a job is no check of the code, if it is none. */
export function otherRoleOf(id: string, job: Mapping): string | null {
  const names = [id, text(job.name)].map((name) => name.toLowerCase());
  if (list(job.needs).length > 0 && sumsUp(names, job)) return AGGREGATE;
  if (names.some((name) => CHECKS.test(name))) return null;
  return ROLES.find(([role]) => names.some((name) => role.test(name)))?.[1] ?? null;
}

function sumsUp(names: string[], job: Mapping): boolean {
  const steps = stepsOf(job);
  if (steps.some((step) => /alls-green|workflow-conclusion/.test(actionOf(step)))) return true;
  if (job.uses || job.outputs || steps.some((step) => movesArtifact(step, "download"))) return false;
  if (!steps.some(isCheckout))
    return steps.every((step) => !step.uses || /github-script|harden-runner/.test(actionOf(step)));
  const readsResults = /needs\.\*\.result|tojson\(needs\)/i.test(JSON.stringify(steps));
  return (
    readsResults || (/always\(\)/.test(text(job.if)) && names.some((name) => isAggregate(name, false, null)))
  );
}
