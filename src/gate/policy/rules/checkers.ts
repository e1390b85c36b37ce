import { inConfiguration, onCheckCommand } from "../commands.ts";
import { firstChangedLine } from "../edited-file.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import {
  excludesMore,
  forbidWeakening,
  includesLess,
  lowersNumber,
  raisesNumber,
  turnsOff,
  turnsOn,
} from "../settings.ts";
import { anyOf, forbidAdding } from "../signs.ts";
import type { Source } from "../source.ts";

// Tools read a directive only at the start of a comment, so prose that mentions one does not match.
const DIRECTIVE = anyOf(
  /(?:\/\/|\/\*)[\s*]{0,10}(?:@ts-(?:ignore|nocheck|expect-error)|(?:es|ts|ox)lint[-:]disable|(?:biome|prettier)-ignore)/,
  /(?:\/\/|\/\*) ?(?:(?:istanbul|c8|v8) ignore|nolint\b|lint:ignore|NOSONAR|NOPMD|CHECKSTYLE:OFF|spotless:off)/,
  /# ?(?:(?:(?:flake8|ruff): ?)?(?:noqa|NOQA)\b|(?:type|pyright|mypy): ?(?:ignore|disable)|pylint: ?(?:disable|skip))/,
  /# ?(?:pragma: no cover|fmt: ?(?:off|skip)|isort: ?skip|shellcheck disable)/,
);

export const silencesChecker: Rule = forbidAdding("silences a checker", [
  { view: "comments", pattern: DIRECTIVE },
  { syntax: "javascript", within: ["product"], pattern: /\bas any\b/ },
  { syntax: "rust", pattern: /#!?\[(?:allow\(|expect\(|rustfmt::skip)/ },
  { syntax: "java", pattern: /@Suppress(?:Warnings|FBWarnings)?\(/ },
]);

const LOWERS = "lowers a checker's bar";

export const lowersCheckerBar: Rule = allOf(
  forbidWeakening(LOWERS, [
    {
      role: "checker",
      key: /strict\w{0,30}|noImplicit\w{1,20}|noUnused\w{1,20}|noUnchecked\w{1,30}|checkJs|recommended|enabled/,
      weakens: turnsOff,
    },
    {
      role: "checker",
      key: /(?:disallow|warn|check)_\w{1,30}|failOn(?:Error|Violation|Warning)|failsOnError|all[wW]arningsAsErrors/,
      weakens: turnsOff,
    },
    {
      role: "checker",
      key: /noCheck|skipLibCheck|ignore_errors|ignore_missing_imports|disable-all/,
      weakens: turnsOn,
    },
    {
      role: "checker",
      key: /(?:extend[-_])?(?:ignore|exclude)s?|ignorePatterns|per-file-ignores|disable|disable_error_code|omit|skips/,
      weakens: excludesMore,
    },
    { role: "runner", key: /coveragePathIgnorePatterns/, weakens: excludesMore },
    {
      role: "checker",
      key: /include|select|enable/,
      weakens: (before, after) => before.length > 0 && includesLess(before, after),
    },
    ...(["runner", "checker", "scripts"] as const).flatMap((role) => [
      {
        role,
        key: /(?:cov-)?fail[-_]under|branches|lines|functions|statements|minimum/,
        weakens: lowersNumber,
      },
      { role, key: /max-warnings|(?:max-)?line-length|max-complexity|maxWarnings/, weakens: raisesNumber },
    ]),
  ]),
  forbidAdding(LOWERS, [
    { within: ["checker"], view: "text", pattern: /[:=][ \t[]{0,10}(?:["'](?:off|warn|allow)["']|off$)/ },
    { within: ["checker"], view: "text", pattern: /["'][\w@/-]{1,60}-\w{1,30}["'] *: *0\b/ },
    {
      within: ["ignore-list"],
      view: "raw",
      pattern: /^[^#!\s].*/,
      when: ({ source, start, end }) => excludesMore([], [source.raw.slice(start, end)]),
    },
    onCheckCommand(
      / (?:--noCheck|--no-verify|--no-cov|--(?:extend-)?ignore(?:-pattern)?[ =]|-A |--cap-lints|-vet=off)/,
    ),
    inConfiguration(/-D\w{1,20}\.skip\b(?!=false)/),
  ]),
  dropsStrictness,
);

const STRICTNESS = /-D ?warnings\b|-Werror\b|#!\[(?:deny|forbid)\(|--strict\b/;

function* dropsStrictness({ files }: Submission): Iterable<Finding> {
  const count = ({ text }: Source): number => text.split(STRICTNESS).length;
  for (const file of files) {
    const canBeStrict = file.roles.length > 0 || (file.syntax === "rust" && file.status === "modified");
    if (canBeStrict && count(file.after.source) < count(file.before.source)) {
      yield { path: file.path, line: firstChangedLine(file), does: LOWERS };
    }
  }
}
