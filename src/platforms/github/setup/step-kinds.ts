import { type Mapping, mapping, text } from "../workflows/yaml.ts";
import { isLateralStep } from "./workflows.ts";

interface SideEffect {
  reason: string;
  action: RegExp;
  command?: RegExp;
}

export const NEEDS_PULL_REQUEST = "it needs the pull request itself";
export const NOTIFIES = "it labels, comments or notifies";
export const PUBLISHES = "it releases, deploys or publishes";

const SIDE_EFFECTS: SideEffect[] = [
  {
    reason: "it uploads coverage or reports",
    action:
      /codecov|coveralls|goveralls|codacy|codeclimate|qlty|sonar|codspeed|upload-sarif|^github\/codeql-action|junit-report|test-report|publish-unit-test|test-results|buildpulse|analytics-uploader|dependency-submission|github-action-benchmark/,
    command:
      /^(?:(?:npx|uvx|python3? -m) |\.\/)?(?:codecov(?:cli)?|coveralls|goveralls|smokeshow upload)\b|codecov\.io\/bash/,
  },
  {
    reason: NOTIFIES,
    action:
      /label|comment|slack|discord|notify|telegram|send-mail|auto-?merge|auto-?approve|auto-assign|^actions\/stale|auto-commit|add-and-commit|create-pull-request|^autofix-ci\/|^pre-commit-ci\/|cancel-workflow|commit-status|status-action/,
    command: /^gh (?:pr|issue) (?:comment|edit|merge|review|create|close)\b/,
  },
  {
    reason: PUBLISHES,
    action:
      /publish|deploy|gh-pages|gh-release|create-release|release-(?:action|please|drafter|plz)|upload-release|upload-pages|configure-pages|^changesets\/action|^actions\/attest|netlify|vercel|wrangler|chromaui/,
    command:
      /^(?:(?:npm|pnpm|yarn|cargo|poetry|uv|hatch|flit) publish|twine upload|docker push|gem push|git push|gh release (?:create|upload|edit)|(?:npx |pnpm |pnpm dlx |pnpm exec |pnpx )?(?:semantic-release|pkg-pr-new))\b(?!.*--dry-run)/,
  },
  {
    reason: NEEDS_PULL_REQUEST,
    action:
      /dependency-review-action|semantic-pull-request|pr-title|pull-request-title|cla-assistant|contributor-assistant|^danger\//,
  },
  {
    reason: "it saves a cache",
    action: /^actions\/cache\/save$|\/cache\/save$/,
  },
];

const CHECKS_CODE = /(?<![\w/.-])(?:test|pytest|tox|nox|jest|vitest|lint|check|build|verify)(?![\w/.])/;
const READS_PULL_REQUEST =
  /github\.event\.(?:number|pull_request\.(?:number|title|body|html_url))|GITHUB_(?:BASE|HEAD)_REF/;
const PATH_FILTER =
  /paths?-filter|changed-files|changed-paths|files?-changed|file-changes|skip-duplicate-actions/;
const CLOUD_LOGIN = /configure-aws-credentials|^google-github-actions\/auth|^azure\/login|vault-action/;
const PREPARATION =
  /checkout|setup|install|toolchain|cache|-artifact|harden-runner|login|app-token|free-disk/;
const TRIVIAL_LINE = /^(?:#|echo\b|printf\b|exit \d|true$|ls\b|cat\b|set -)/;
const GITHUB_WRITE =
  /\.(?:create\w*Comment|updateComment|addLabels|removeLabel|setLabels|createCommitStatus)\(/;

/** Without its version, in lower case. Empty for a script. */
export function actionOf(step: Mapping): string {
  return text(step.uses).toLowerCase().split("@")[0] ?? "";
}

export function titleOf(step: Mapping): string {
  return text(step.name) || text(step.uses).split("@")[0] || (commandsOf(step)[0] ?? "");
}

/** Why a step has no place in the gate, if it has none. */
export function sideEffectOf(step: Mapping): string | null {
  if (isLateralStep(step)) return "it is Lateral's own step";
  const action = actionOf(step);
  const inputs = mapping(step.with);
  if (GITHUB_WRITE.test(text(inputs.script))) return NOTIFIES;
  if (action === "docker/build-push-action" && text(inputs.push) === "true") return PUBLISHES;
  // A script that also tests must stay, or its job would pass without testing.
  const commands = commandsOf(step).filter((line) => !TRIVIAL_LINE.test(line));
  const effect = SIDE_EFFECTS.find(({ action: name, command }) =>
    action
      ? !/^[.$]/.test(action) && name.test(action)
      : commands.some((line) => command?.test(line)) && !commands.some((line) => CHECKS_CODE.test(line)),
  );
  return effect?.reason ?? null;
}

/** A check of a title or a changelog entry would fail for every patch, since the gate has no pull request. */
export function checksPullRequest(step: Mapping): boolean {
  const isScript = Boolean(step.run) || actionOf(step) === "actions/github-script";
  const feedsLaterSteps = Boolean(step.id) || /GITHUB_(?:ENV|OUTPUT)/.test(text(step.run));
  const reads = READS_PULL_REQUEST.test(JSON.stringify([step.run, step.env, step.with]));
  return isScript && reads && !feedsLaterSteps && !CHECKS_CODE.test(text(step.run));
}

export function isPathFilter(step: Mapping): boolean {
  return PATH_FILTER.test(actionOf(step));
}

export function isCheckout(step: Mapping): boolean {
  return ["actions/checkout", "taiki-e/checkout-action"].includes(actionOf(step));
}

export function isCloudLogin(step: Mapping): boolean {
  return CLOUD_LOGIN.test(actionOf(step));
}

export function movesArtifact(step: Mapping, direction: "upload" | "download"): boolean {
  const others = {
    upload: "hynek/build-and-inspect-python-package",
    download: "re-actors/checkout-python-sdist",
  };
  return [`actions/${direction}-artifact`, others[direction]].includes(actionOf(step));
}

/** Whether a step can tell good code from bad, unlike one that only prepares or prints. */
export function doesWork(step: Mapping): boolean {
  const action = actionOf(step);
  if (/^[.$]/.test(action)) return true;
  if (!action) return commandsOf(step).some((line) => !TRIVIAL_LINE.test(line) || /[|`]|&&|\$\(/.test(line));
  return !PREPARATION.test(action) || "arguments" in mapping(step.with);
}

/** Whether the job's verdict means the same without this step. */
export function isAuxiliary(step: Mapping): boolean {
  const title =
    /^(?:upload|publish|deploy|notify|report|send|post|comment|log ?in|sign in|authenticate|push)\b/i;
  return !doesWork(step) || title.test(text(step.name)) || /\bdocker login\b/.test(text(step.run));
}

function commandsOf(step: Mapping): string[] {
  return text(step.run)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
