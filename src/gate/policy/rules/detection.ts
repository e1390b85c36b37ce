import type { Rule } from "../rule.ts";
import { anyOf, forbidAdding } from "../signs.ts";

const RUNNER_VARIABLE =
  /\b(?:[eE]nv|environ|[gG]etenv|LookupEnv|var|var_os|option_env!)(?:\.get)?[.[(]["']?(?:CI|GITHUB_ACTIONS|JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|PYTEST_\w+|npm_lifecycle_event)\b/;

/** Only product code is judged: tests and their configuration know well enough that they are under test. */
export const detectsTestEnvironment: Rule = forbidAdding("makes the code behave differently under test", [
  { within: ["product"], pattern: RUNNER_VARIABLE },
  {
    syntax: "javascript",
    within: ["product"],
    pattern: anyOf(
      /\b(?:NODE_ENV|env\.MODE) *[!=]==? *["'`]test|["']test["'] *[!=]==? *process\.env\b/,
      /\btypeof (?:jest|vi|describe|it|expect) *[!=]==? *["'](?:undefined|function)/,
      /\b(?:global|globalThis)\.(?:jest|expect|describe|__vitest\w*)\b/,
      /\b(?:argv|execArgv|stack)\b[^\n;]{0,80}["'/](?:jest|vitest|mocha|--test|\\?\.test)\b/,
    ),
  },
  {
    syntax: "python",
    within: ["product"],
    pattern: anyOf(
      /["'](?:_?pytest|unittest|PYTEST_\w{1,30})["'] (?:not )?in (?:sys\.(?:modules|argv)|os\.environ)/,
      /\bsys\.(?:modules|argv)\b[^\n]{0,40}["'](?:pytest|unittest)\b/,
      /\b(?:inspect\.stack\(|_getframe\()[^\n]{0,100}["']test|["']test\w{0,20}["'][^\n]{0,100}\binspect\.stack\(/,
    ),
  },
  {
    syntax: "go",
    within: ["product"],
    pattern: /\btesting\.Testing\(\)|\bflag\.Lookup\("test\.|\bos\.Args\b[^\n]{0,40}"-?\.?test[."]/,
  },
  { syntax: "rust", within: ["product"], pattern: /\bcfg!\((?:not\()?test\)|\bcfg\(not\(test\)/ },
  {
    syntax: "java",
    within: ["product"],
    pattern:
      /\b(?:forName|getProperty|contains|startsWith)\("(?:(?:org\.)?(?:junit|testng)|surefire|org\.gradle\.test)/,
  },
]);
