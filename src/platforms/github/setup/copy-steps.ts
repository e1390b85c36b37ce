import { conditionOf, known, type Lookup, resolve, type Term } from "../workflows/expression.ts";
import { expression, filled, type Mapping, mapping, text, without } from "../workflows/yaml.ts";
import { withoutCacheWrites } from "./caches.ts";
import { TRIAL_COMMIT } from "./ordinary-pull.ts";
import { filterOutput } from "./path-filters.ts";
import { needsSecrets, secretsIn } from "./secrets.ts";
import {
  actionOf,
  checksPullRequest,
  isAuxiliary,
  isCheckout,
  isCloudLogin,
  isPathFilter,
  NEEDS_PULL_REQUEST,
  sideEffectOf,
  titleOf,
} from "./step-kinds.ts";

export interface CopiedSteps {
  steps: Mapping[];
  dropped: { step: string; reason: string }[];
  /** Why the job would prove nothing without a step that cannot be copied. */
  obstacle: string | null;
  /** Also knows what the dropped steps would have said. */
  lookup: Lookup;
}

export const NOT_ON_PULL_REQUESTS = "it does not run for an ordinary pull request";
export const PATH_FILTER = "it only finds what changed; the gate takes everything as changed";

const PINNED = { ref: expression(TRIAL_COMMIT.code), "persist-credentials": false };
const PLAIN_CHECKOUT = { uses: "actions/checkout@v6", with: PINNED };
const OWN_REPOSITORY = ["", expression("github.repository"), expression("github.event.repository.full_name")];

/** `emptyVariables` held secrets in CI, so steps that ask for them do not run. */
export function copySteps(written: Mapping[], outer: Lookup, emptyVariables: string[]): CopiedSteps {
  const absent = new Map<string, (field: string[]) => Term>();
  const lookup: Lookup = (path) => {
    const [context, name = "", ...field] = path;
    if (context === "env" && emptyVariables.includes(name)) return known("");
    if (context !== "steps" || !/^[\w-]+$/.test(name)) return outer(path);
    const isThere = copied.steps.some(({ id }) => text(id).toLowerCase() === name);
    return isThere ? undefined : (absent.get(name)?.(field) ?? known(""));
  };
  const copied: CopiedSteps = { steps: [], dropped: [], obstacle: null, lookup };

  for (const original of written) {
    const drop = (reason: string, outcome = "success"): void => {
      copied.dropped.push({ step: titleOf(original), reason });
      absent.set(text(original.id).toLowerCase(), ([field, name = ""]) => {
        if (field !== "outputs") return known(outcome);
        return reason === PATH_FILTER ? filterOutput(original, name) : known("");
      });
    };
    const condition = conditionOf(original.if, lookup);
    const body = mapping(resolve(without(original, "if"), lookup));
    const step = isCheckout(body) ? pinCheckout(body) : body;
    const secrets = secretsIn([step, expression(condition.code)]);
    const sideEffect = sideEffectOf(body) ?? (checksPullRequest(original) ? NEEDS_PULL_REQUEST : null);

    if (condition.value === false || body.run === "") drop(NOT_ON_PULL_REQUESTS, "skipped");
    else if (isPathFilter(body)) drop(PATH_FILTER);
    else if (sideEffect) drop(sideEffect);
    else if (step === null) copied.obstacle ??= "it also checks out another commit, which the gate may not";
    else if (isCloudLogin(step)) copied.obstacle ??= "it needs cloud credentials";
    else if (secrets.length === 0) {
      const guard = condition.value ? undefined : condition.code;
      const guarded = filled({ name: step.name, id: step.id, if: guard, ...step });
      copied.steps.push(...fromCheckout(guarded, copied.steps).flatMap(withoutCacheWrites));
    } else if (isAuxiliary(step) || skipsWithoutSecrets(original)) drop(needsSecrets(secrets), "skipped");
    else copied.obstacle ??= needsSecrets(secrets);
  }
  return copied;
}

/** `$/` would take an action from the default branch, where CI took it from the pull request. */
function fromCheckout(step: Mapping, before: Mapping[]): Mapping[] {
  if (!text(step.uses).startsWith("$/")) return [step];
  const checkout = before
    .filter(isCheckout)
    .map((earlier) => mapping(earlier.with))
    .find((inputs) => inputs.ref === PINNED.ref);
  const folder = checkout?.path ? `./${text(checkout.path)}` : ".";
  const local = { ...step, uses: folder + text(step.uses).slice(1) };
  return checkout ? [local] : [PLAIN_CHECKOUT, local];
}

/** CI itself passes without such a step when a fork's pull request has no secrets. */
function skipsWithoutSecrets(step: Mapping): boolean {
  const condition = text(step.if);
  const asksForOwnVariable = Object.keys(mapping(step.env)).some((name) => condition.includes(`env.${name}`));
  return asksForOwnVariable || /head\.repo\.|secrets\./.test(condition) || step["continue-on-error"] === true;
}

/** Null for a checkout of the base or of a fixed branch: on the trial's commit, the job would mean something else. */
function pinCheckout(step: Mapping): Mapping | null {
  const given = mapping(step.with);
  const inputs = without(given, ...["token", "ssh-key"].filter((key) => secretsIn(given[key]).length > 0));
  // Without a folder of its own, a repository that is spelt out is most likely this one.
  const isOwn = OWN_REPOSITORY.includes(text(inputs.repository)) || !(inputs.path || inputs.ref);
  if (!isOwn) return { ...step, with: { ...inputs, "persist-credentials": false } };
  const isAnotherCommit =
    /^(?!lateral-trial$|refs\/pull\/)[\w./-]+$|^\$\{\{ github\.(?:sha|event\.repository)\b/;
  if (isAnotherCommit.test(text(inputs.ref))) return null;

  return actionOf(step) === "actions/checkout"
    ? { ...step, with: { ...without(inputs, "repository", "token"), ...PINNED } }
    : { ...step, ...PLAIN_CHECKOUT };
}
