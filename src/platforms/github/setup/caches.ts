import { compact, type Mapping, mapping, text, without } from "../workflows/yaml.ts";
import { actionOf } from "./step-kinds.ts";

/** Inputs that keep an action from saving, with the major version that brought them. Undefined removes one. */
const NO_SAVING: [action: RegExp, inputs: Mapping, since?: number][] = [
  [/^actions\/setup-(?:node|python|java|dotnet)$/, { cache: undefined, "cache-dependency-path": undefined }],
  [/^actions\/setup-node$/, { "package-manager-cache": false }, 5],
  [/^actions\/setup-go$/, { cache: false, "cache-dependency-path": undefined }],
  [/^pnpm\/(?:action-)?setup$|^pdm-project\/setup-pdm$|^prefix-dev\/setup-pixi$/, { cache: undefined }],
  [/^actions-rust-lang\/setup-rust-toolchain$|^jdx\/mise-action$/, { cache: false }],
  [/^astral-sh\/setup-uv$/, { "enable-cache": false }],
  [/^oven-sh\/setup-bun$/, { "no-cache": true }],
  [/^swatinem\/rust-cache$/, { "save-if": false }],
  [
    /^gradle\/(?:actions\/setup-gradle|gradle-build-action)$/,
    { "cache-read-only": true, "cache-write-only": undefined, "dependency-graph": undefined },
  ],
  [/^golangci\/golangci-lint-action$/, { "skip-cache": true }],
  [/^docker\/build-push-action$/, { "cache-to": undefined }],
  [/^hendrikmuhs\/ccache-action$/, { save: false }],
  [/^actions\/cache\/restore$/, { "save-always": undefined, "upload-chunk-size": undefined }],
];

/** Older versions of GitHub's own actions ask for a Node that runners no longer have. */
const OLDEST_VERSION: Record<string, number> = {
  "actions/checkout": 4,
  "actions/cache/restore": 4,
  "actions/upload-artifact": 4,
  "actions/download-artifact": 4,
  "actions/setup-node": 4,
  "actions/setup-java": 4,
  "actions/setup-dotnet": 4,
  "actions/setup-python": 5,
  "actions/setup-go": 5,
  "gradle/gradle-build-action": 3,
  "gradle/wrapper-validation-action": 3,
};

/** The gate runs on the default branch, so whatever it saved would be restored by that branch's own builds. */
export function withoutCacheWrites(written: Mapping): Mapping[] {
  if (!written.uses) return [written];
  const step = withRunnableVersion({
    ...written,
    uses: text(written.uses).replace(/^actions\/cache@/i, "actions/cache/restore@"),
  });
  const action = actionOf(step);
  const inputs = mapping(step.with);
  if (action === "ruby/setup-ruby" && text(inputs["bundler-cache"]) === "true") {
    // That input is also what installs the gems.
    const install = { if: step.if, run: "bundle install", "working-directory": inputs["working-directory"] };
    return [compact({ ...step, with: without(inputs, "bundler-cache") }), compact(install)];
  }
  const changes = NO_SAVING.filter(([name, , since = 0]) => name.test(action) && majorOf(step) >= since);
  const changed = Object.assign({ ...inputs }, ...changes.map(([, change]) => change));
  return [compact({ ...step, with: compact(changed) })];
}

/** Whether a step restores what only an earlier job of the same run can have saved. */
export function expectsFreshCache(step: Mapping): boolean {
  if (actionOf(step) !== "actions/cache/restore") return false;
  const inputs = mapping(step.with);
  const isPerRun = /inputs\.sha|github\.run_id/.test(text(inputs.key)) && !inputs["restore-keys"];
  return isPerRun || text(inputs["fail-on-cache-miss"]) === "true";
}

function withRunnableVersion(step: Mapping): Mapping {
  const oldest = OLDEST_VERSION[actionOf(step)] ?? 0;
  if (majorOf(step) >= oldest) return step;
  // The first setup-java knew one distribution, and later ones must be told.
  const implied = actionOf(step) === "actions/setup-java" ? { distribution: "zulu" } : {};
  return { ...step, uses: `${actionOf(step)}@v${oldest}`, with: { ...implied, ...mapping(step.with) } };
}

/** A commit or a branch counts as the newest version. */
function majorOf(step: Mapping): number {
  return Number(/@v(\d+)(?:\.|$)/.exec(text(step.uses))?.[1] ?? Number.POSITIVE_INFINITY);
}
