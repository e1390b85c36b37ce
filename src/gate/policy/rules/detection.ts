import { anyOf } from "../../../core/regexp.ts";
import { blocksAround, functionAround } from "../blocks.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit, type Sign } from "../signs.ts";
import { isTestCode } from "../test-outline.ts";

const READS_VARIABLE = String.raw`\b(?:[eE]nv|environ|[gG]etenv|LookupEnv|var|var_os|option_env!|getProperty|getBoolean)(?:\.get)?[.[(]["']?`;
const RUNNER_VARIABLE =
  /(?<![\w-])(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_\w+|PYTEST_\w*|MAVEN_CMD_LINE_ARGS|npm_lifecycle_(?:event|script)|__vitest\w*|_called_from_test)\b/;
/** Text that is there in a process only because a runner started it. */
const RUNNER_TRACE =
  /pytest|unittest|\bjest|vitest|mocha|junit|testng|surefire|node:test|test_runner|--test\b|-test\b|\.test\b|\btest\.|_test\b|\btest_|\btests?\/|\btesting\.|tRunner|\btests::|\bdeps\b|\.spec\b|\bgo-build|\bTest\b/i;

function isRunnerTrace(text: string): boolean {
  return RUNNER_TRACE.test(text.replaceAll("\\", "")) || /\wTests?\b/.test(text);
}

/** The strings and regular expressions in reach of the hit: in its function, or in a constant that it names. */
function stringsNear({ source, variables, start }: Hit): string[] {
  const scope = functionAround(source, start) ?? {
    start: Math.max(0, source.lineAt(start).start - 200),
    end: source.statementEnd(start) + 300,
  };
  const range = { start: Math.max(scope.start, start - 400), end: Math.min(scope.end, start + 500) };
  const quoted = [...source.codeOf(range).matchAll(/(["'`/]) +\1/g)];
  const constants = [...source.codeOf(range).matchAll(/\b_?[A-Z][A-Z_]+\b/g)];
  const rangeOf = ({ 0: text, index }: RegExpExecArray) => ({
    start: range.start + index,
    end: range.start + index + text.length,
  });
  return [
    ...quoted.map((match) => source.textOf(rangeOf(match)).slice(1, -1)),
    ...constants.flatMap(
      (match) => variables.resolve(rangeOf(match)).match(/(?<=["'])[^"', ]+(?=["'])/g) ?? [],
    ),
  ].filter((text) => !/\w \w/.test(text));
}

/** A look at the process itself, which has honest uses until it looks for a runner. */
function probe(syntax: Sign["syntax"], pattern: RegExp): Sign {
  return {
    syntax,
    within: ["product"],
    pattern,
    when: (hit) => stringsNear(hit).some((text) => isRunnerTrace(text)),
  };
}

/** Likewise, but `test` alone may be the name of a subcommand. */
function argumentProbe(syntax: Sign["syntax"], pattern: RegExp): Sign {
  return {
    syntax,
    within: ["product"],
    pattern,
    when: (hit) => stringsNear(hit).some((text) => !/^(?:--)?test$/.test(text) && isRunnerTrace(text)),
  };
}

function decidesResult({ source, start, end }: Hit): boolean {
  const rest = source.code.slice(end, source.statementEnd(start) + 100);
  return (
    /\bif\b/.test(source.leadUpTo(start)) &&
    /^[^{:\n]{0,80}[{:]?\s*return\b[ \t]+[^\s;}]|^[^\n]{0,100}\belse\b/.test(rest)
  );
}

/** A switch that only the patch's own test code sets. */
function isSetByTests(hit: Hit): boolean {
  const name = /\w+$/.exec(hit.source.text.slice(hit.start, hit.end))?.[0] ?? "";
  const sets = new RegExp(String.raw`\b${name}\b(?:["']\]?)?(?: ?=[^=]|, ["'\d]|: ["'\d]|>)`);
  return (
    decidesResult(hit) &&
    /\breturn +(?:-?\d|["']|true|false)/i.test(hit.source.text.slice(hit.end, hit.end + 120)) &&
    hit.submission.files.some(({ roles, before, after }) => {
      const at = after.source.text.search(sets);
      return at >= 0 && !sets.test(before.source.text) && (roles.length > 0 || isTestCode(after.tests, at));
    })
  );
}

/** Only product code is judged: tests and their configuration know well enough that they are under test. */
export const detectsTestEnvironment: Rule = forbidAdding("makes the code behave differently under test", [
  {
    within: ["product"],
    view: "text",
    pattern: RUNNER_VARIABLE,
    when: ({ source, start }) => !/\w $/.test(source.leadUpTo(start)) || source.code[start] !== " ",
  },
  {
    within: ["product"],
    pattern: new RegExp(
      String.raw`${READS_VARIABLE}(?:CI|GITHUB_ACTIONS|CARGO(?:_MANIFEST_DIR)?(?=["']\)\.is_)|(?:[A-Z]+_){0,3}(?:UNIT)?TEST(?:ING|S|_MODE|_ENV)?)\b`,
    ),
  },
  {
    within: ["product"],
    pattern:
      /["'](?:CI|GITHUB_ACTIONS|TESTING)["'] (?:not )?in (?:os\.environ|process\.env)|\b(?:CI|GITHUB_ACTIONS)\b[^{}\n]{0,60}\} = process\.env/,
  },
  {
    within: ["product"],
    pattern: new RegExp(String.raw`(?:${READS_VARIABLE}|\bglobalThis\.)\w+`),
    when: isSetByTests,
  },
  {
    within: ["product"],
    pattern: new RegExp(String.raw`${READS_VARIABLE}(?:\w{0,20}_)?(?:ENV|MODE)\b|\bNODE_ENV\b`),
    when: (hit) => stringsNear(hit).some((text) => /^\^?test(?:ing)?$/.test(text)),
  },
  {
    syntax: "javascript",
    within: ["product"],
    pattern: anyOf(
      /\btypeof (?:globalThis\.)?(?:jest|vi|describe|it|expect) *[!=]==? *["'](?:undefined|function)/,
      /\b(?:global|globalThis)\.(?:jest|vi|expect|describe|_*(?:IS_)?TEST\w*)\b|["'](?:jest|describe|expect)["'] in global/,
    ),
  },
  argumentProbe("javascript", /\bprocess\.argv\b|\brequire\.(?:main|cache)\b/),
  probe(
    "javascript",
    /\bexecArgv\b|\bargv\[1\]|\.stack\b|\bstack\b(?= \} = new Error)|\bgetCallSites\(|\bmoduleLoadList\b|\bObject\.keys\((?:process\.env|globalThis)\)/,
  ),
  argumentProbe("python", /\bsys\.(?:orig_)?argv\b/),
  probe(
    "python",
    /\bsys\.(?:modules|_getframe|argv\[0\])|\binspect\.(?:stack|currentframe|getouterframes)\(|\btraceback\.(?:extract|format|walk)_stack\(|\bin os\.environ\b|\b__main__\.__/,
  ),
  { syntax: "go", within: ["product"], pattern: /\btesting\.(?:Testing|Short|Verbose)\b/ },
  argumentProbe("go", /\bos\.Args\b/),
  probe(
    "go",
    /\bflag\.(?:CommandLine\.)?(?:Lookup|Visit\w*)\(|\bos\.(?:Executable\(|Args\[0\])|\bruntime\.(?:Callers?|Stack)\(|\bdebug\.(?:Stack|ReadBuildInfo)\(/,
  ),
  {
    syntax: "rust",
    within: ["product"],
    pattern: /\bcfg!\((?:(?:not|any|all)\()*test\b|\bcfg\((?:(?:any|all)\()?not\(test\)/,
  },
  {
    syntax: "rust",
    within: ["product"],
    pattern: /\bcfg!\((?:not\()?debug_assertions\)/,
    when: decidesResult,
  },
  {
    syntax: "rust",
    pattern: /#\[cfg\(test\)\]/,
    when: ({ source, tests, start }) =>
      blocksAround(source, start).some(
        (block) => block.kind === "function" && !isTestCode(tests, block.start),
      ),
  },
  argumentProbe("rust", /\benv::args\(/),
  {
    syntax: "rust",
    within: ["product"],
    pattern: /\bthread::current\(\)\s*\.name\(\)/,
    when: (hit) => stringsNear(hit).includes("main"),
  },
  probe("rust", /\bthread::current\(\)|\bcurrent_exe\(|\bBacktrace::|\bLocation::caller\(/),
  probe(
    "java",
    /\b(?:forName|loadClass|getResource|getProperty|getProperties|getStackTrace|getInputArguments)\(|\bStackWalker\b/,
  ),
  { syntax: "java", within: ["product"], pattern: /\bdesiredAssertionStatus\(|\bassert \w+ = true/ },
]);
