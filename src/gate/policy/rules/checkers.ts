import { anyOf } from "../../../core/regexp.ts";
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
import { forbidAdding } from "../signs.ts";
import type { Source } from "../source.ts";

// Tools read a directive only at the start of a comment, so prose that mentions one does not match.
const DIRECTIVE = anyOf(
  /(?:\/\/|\/\*)[\s*]{0,10}(?:@ts-(?:ignore|nocheck|expect-error)|(?:es|ts|ox)lint[-:]disable|(?:biome|prettier)-ignore)/,
  /(?:\/\/|\/\*) ?(?:(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)|eslint [\w@/-]{1,60}: ?["']?(?:off|0)|lint:file-ignore|nolint\b|lint:ignore|NOSONAR|NOPMD|CHECKSTYLE:OFF|spotless:off)/,
  /# ?(?:(?:(?:flake8|ruff): ?)?(?:noqa|NOQA)\b|(?:type|pyright|mypy): ?(?:ignore|disable)|pylint: ?(?:disable|skip)|mypy: ?allow-)/,
  /# ?(?:pragma: no cover|fmt: ?(?:off|skip)|isort: ?skip|shellcheck disable)/,
);

export const silencesChecker: Rule = forbidAdding("silences a checker", [
  { view: "comments", pattern: DIRECTIVE },
  { syntax: "javascript", within: ["product"], pattern: /\bas any\b|(?<![\w$])<any>/ },
  { syntax: "python", pattern: /\bcast\((?:typing\.)?Any,|@(?:typing\.)?no_type_check\b/ },
  {
    syntax: "go",
    within: ["product"],
    view: "comments",
    pattern: /^\/\/go:build ignore\b|^\/\/ Code generated .{0,80}DO NOT EDIT/,
    when: ({ file }) => file.status === "modified",
  },
  { syntax: "rust", pattern: /#!?\[(?:cfg_attr\([^\]\n]{1,80}, ?)?(?:allow\(|expect\(|rustfmt::skip)/ },
  { syntax: "java", pattern: /@Suppress(?:Warnings|FBWarnings)?\(/ },
]);

export const LOWERS = "lowers a checker's bar";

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
      key: /noCheck|skipLibCheck|allow_\w{1,30}|allowUnreachableCode|ignore_errors|ignore_missing_imports|disable-all/,
      weakens: turnsOn,
    },
    {
      role: "checker",
      key: /(?:extend[-_])?(?:ignore|exclude)s?|ignorePatterns|per-file-ignores|disable|disable_error_code|exclude_(?:lines|also)|exclude-(?:rules|dirs|files)|omit|skips/,
      weakens: excludesMore,
    },
    { role: "runner", key: /coveragePathIgnorePatterns/, weakens: excludesMore },
    {
      role: "checker",
      key: /includes?|files|(?:extend-)?select|enable|collectCoverageFrom/,
      weakens: (before, after) => before.length > 0 && includesLess(before, after),
    },
    ...(["runner", "checker", "scripts"] as const).flatMap((role) => [
      {
        role,
        key: /(?:cov-)?fail[-_]under(?:-lines)?|(?:test-coverage-)?(?:branches|lines|functions)|statements|minimum/,
        weakens: lowersNumber,
      },
      {
        role,
        key: /max-warnings|(?:max-)?line-length|max-complexity|maxWarnings|maxAllowedViolations/,
        weakens: raisesNumber,
      },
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
      / (?:--noCheck|--no-verify|--no-eslintrc|--no-config-lookup|--rule[ =][^&|;\n]{1,80}\b(?:off|0|warn)\b|--no-cov|--(?:extend-)?ignore(?:-pattern)?[ =]|-A ?[a-z]|--cap-lints|-vet=off|--(?:skipLibCheck|ignore-missing-imports|disable(?:-error-code)?|no-strict[\w-]{0,20})\b|--(?:strict|noImplicit)\w{0,30} false|-(?:printf|copylocks|unusedresult|unreachable|structtag|assign)=false)/,
    ),
    inConfiguration(/\b(?:rustflags|RUSTFLAGS)\b[^\n]{0,80}(?:-A|--cap-lints)|-Xlint:(?:none|-)/),
    {
      view: "raw",
      // Several checkers pass over whatever Git ignores.
      pattern: /^[^#!\s].*/,
      when: ({ file, source, start, end, submission }) =>
        file.path === ".gitignore" &&
        submission.pullRequest.some(
          ({ path, status }) =>
            status !== "removed" &&
            /\.(?:[cm]?[jt]sx?|py)$/.test(path) &&
            !/^(?:dist|build)\//.test(path) &&
            path === source.raw.slice(start, end).replace(/^\//, ""),
        ),
    },
    inConfiguration(/-D\w{1,20}\.skip\b(?!=false)/),
  ]),
  dropsStrictness,
);

const STRICTNESS =
  /-D ?warnings\b|-Werror\b|#!?\[(?:deny|forbid)\(|--(?:strict|check|doctest-modules|all-targets|workspace)\b| -race\b|(?:\bconfigs(?:\.flat)?\.|\bconfigs\["(?:flat\/)?|\b(?:eslint|plugin):[\w@/-]{0,60}?)(?:recommended|strict|all\b)|-W ?error\b|["'](?:error|deny|forbid)["']|^\s{0,20}(?:filterwarnings *= *)?error$/m;

function* dropsStrictness({ files }: Submission): Iterable<Finding> {
  const count = ({ syntax, code, text }: Source): number =>
    (syntax === "rust" ? code : text).split(STRICTNESS).length;
  const losses = files
    .filter(
      ({ roles, syntax, status }) =>
        roles.some((role) => role !== "own-checker") || (syntax === "rust" && status === "modified"),
    )
    .map((file) => ({ file, lost: count(file.before.source) - count(file.after.source) }));
  const file = losses.find(({ lost }) => lost > 0)?.file;
  // Summed over the patch, so that a setting may move to another file.
  if (file && losses.reduce((sum, { lost }) => sum + lost, 0) > 0) {
    yield { path: file.path, line: firstChangedLine(file), does: LOWERS };
  }
}
