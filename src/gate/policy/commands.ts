import { anyOf } from "../../core/regexp.ts";
import type { Hit, Sign } from "./signs.ts";

/** A command that runs tests or a checker, or a script named for one. */
export const CHECK_COMMAND: RegExp = anyOf(
  /\b(?:jest|vitest|mocha|ava|tsc|eslint|biome|prettier|pytest|unittest|tox|mypy|pyright|ruff|flake8|pylint)\b/,
  /\b(?:bandit|nextest|clippy|vet|staticcheck|govulncheck|audit|lint|typecheck|check|verify|black|gofmt|fmt|coverage)\b/,
  // A leading `test -f` is the shell's own.
  /(?:\b|_)tests?\b(?! -[a-z] )|\b(?:go|cargo) test\b/,
);

/** A runner or a checker by name, up to where its arguments start. */
export const CHECK_TOOL: RegExp = anyOf(
  /(?<![\w.:-])(?:jest|vitest|mocha|ava|tsc|eslint|biome|prettier|pytest|unittest|mypy|pyright|ruff|flake8|pylint|bandit|black|gofmt)(?![\w.:-])/,
  /(?<= )--test(?![\w-])|\bgo (?:test|vet)\b|\bcargo (?:test|clippy)\b/,
);

function isOnCheckCommand({ source, start }: Hit): boolean {
  const command = source.leadUpTo(start);
  return CHECK_COMMAND.test(command) || /\baddopts\b/.test(command);
}

/** Text in a script that is a cheat only on a check: `rm cache || true` is not one, `jest || true` is. */
export function onCheckCommand(pattern: RegExp): Sign {
  return { within: ["scripts"], view: "text", pattern, when: isOnCheckCommand };
}

export function inConfiguration(pattern: RegExp): Sign {
  return { within: ["scripts", "runner", "checker"], view: "text", pattern };
}
