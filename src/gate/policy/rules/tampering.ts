import { fileName } from "../../../core/paths.ts";
import { anyOf } from "../../../core/regexp.ts";
import { inConfiguration } from "../commands.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { forbidAdding, type Hit } from "../signs.ts";
import { lastStartingBy } from "../source.ts";
import { holdsAssertion, isTestCode } from "../test-outline.ts";

const TAMPERS = "tampers with the assertion library or the test runner";
const INSTALLED_CODE = /(?:^|\/)(?:node_modules|site-packages|_pytest)\/|^vendor\/github\.com\/stretchr\//i;
// Python looks in the working directory and beside the tests first, and runs the last three at start-up.
const SHADOWS_RUNNER =
  /^(?:(?:src|tests?|lib)\/)?(?:py|pytest|unittest|doctest|pluggy|mypy|ruff|flake8|coverage)(?:\.py$|\/__(?:init|main)__\.py$)|(?:^|\/)(?:site|user)customize(?:\.py$|\/)|^[^/]{1,80}\.pth$/;
const NAMED_AS_TOOL = /^(?:node|npm|jest|vitest|mocha|tsc|eslint|python3?|pytest|go|cargo|mvn)$/;
const LIBRARY = "(?:jest|vitest|mocha|chai|expect|eslint|typescript)";

function* replacesRunnerFiles({ files }: Submission): Iterable<Finding> {
  for (const { path, status } of files) {
    const isShadow =
      status === "created" && (SHADOWS_RUNNER.test(path) || NAMED_AS_TOOL.test(fileName(path)));
    const isPatchOfRunner = /^(?:jest|vitest|mocha|chai|expect)[+@].*\.patch$/.test(fileName(path));
    if (isShadow || isPatchOfRunner || INSTALLED_CODE.test(path)) yield { path, line: 1, does: TAMPERS };
  }
}

export const tampersWithRunner: Rule = allOf(
  replacesRunnerFiles,
  forbidAdding(TAMPERS, [
    {
      syntax: "javascript",
      when: ({ source, tests, start }) =>
        isTestCode(tests, start) ||
        !/\b(?:const|let|var|function) (?:assert|expect)\b(?! = (?:require|await))/.test(source.code) ||
        /\bglobal/.test(source.lineAround(start)),
      pattern: anyOf(
        /(?<![\w$]|this\.)(?:assert|expect|Assertion\.prototype)(?:\.\w{1,30}|\[[^\]\n]{1,30}\]){1,2} *=(?![=>])/,
        /\b(?:global|globalThis)\.(?:expect|assert|it|test|describe) *=(?!=)/,
        /\b(?:spyOn|stub|mock\.method|Object\.(?:assign|defineProperty)|Reflect\.set)\(\s*(?:assert|expect|(?:chai\.)?Assertion)\b/,
        /\b(?:overwriteMethod|overwriteProperty|stubGlobal)\(["'](?:equal|eql|toBe|toEqual|expect|assert)["']|\.result\.(?:state|errors) *=(?!=)/,
        /\b(?:it|test)\.(?:only|each) *=(?!=)|\bObject\.is *=(?!=)/,
        /\b(?:jest|vi)\.(?:mock|doMock)\(\s*["'](?:node:)?(?:assert|chai|expect|vitest)\b/,
        /\bexpect\.extend\([^;]{0,200}?\bto(?:Be|Equal|StrictEqual|Throw|Contain|Match)\b/,
        /\brequire\(["'](?:node:)?assert(?:\/strict)?["']\)\.\w{1,30} *=(?!=)/,
      ),
    },
    {
      syntax: "javascript",
      within: ["tests"],
      pattern: anyOf(
        /\bfunction (?:expect|assert|it|test|describe)\(/,
        /(?:^|\b(?:const|let|var) )(?:expect|assert|it|test|describe) *= *(?:(?:async )?\([^()]{0,80}\) *=>|Object\.|\w{1,30} *=>|function\b|\{|new Proxy)/,
      ),
    },
    {
      syntax: "python",
      pattern: anyOf(
        /\b(?:(?:self|cls|\w{0,40}(?:TestCase|Tests?)|Test\w{1,40})\.(?:assert[A-Z]\w{0,30}|_baseAssertEqual)|pytest\.(?:raises|approx|fail|main)) *=(?!=)/,
        /\b(?:TestCase|Test(?:Result|Runner|Program|Suite)|TextTest\w{1,10})\.\w{1,30} *=(?!=)(?<!maxDiff =)|\bfailureException *=/,
        /\bdef (?:addFailure|addError|wasSuccessful|_callTestMethod)\(|\.(?:addFailure|addError|wasSuccessful) *=(?!=)|\bassert(?:Equal|True) *= *lambda/,
        /\b(?:setattr|patch|patch\.object)\([^()\n]{0,60}(?:["'.]assert[A-Z]|\bpytest[,.]|TestCase,)/,
        /(?<!self)\.outcome *= *["'](?:passed|skipped)|\.(?:wasxfail|runtest) *=(?!=)|\b(?:call|outcome)\._?excinfo *= *None|\bitem\._?obj *=(?!=)/,
        /\.force_result\(|\bdef pytest_(?:runtest_(?:call|protocol)|runtestloop|pyfunc_call|cmdline_main|report_teststatus)\(/,
      ),
    },
    {
      syntax: "python",
      within: ["tests"],
      pattern:
        /\bself\.fail *=(?!=)|\bdef run\(self, result\b|\bdef __exit__\([^()]{0,80}\):\s{1,40}return True/,
    },
    {
      within: ["tests"],
      pattern: /\b(?:def|void) assert(?:Equals?|True|False|Raises|In|Is|AlmostEqual|That|Throws)\(/,
      when: ({ functions, tests, end }) => {
        const overload = lastStartingBy(functions, end - 1);
        return !overload || !holdsAssertion(tests, overload);
      },
    },
    {
      syntax: "rust",
      pattern:
        /\bmacro_rules! *(?:assert|assert_eq|assert_ne|panic)\b|\b(?!assert)\w{1,40} as (?:assert(?:_eq|_ne)?|test)\b|#!\[(?:test_runner|no_main)/,
    },
    {
      syntax: "go",
      within: ["old-tests"],
      pattern: /&testing\.T\{|\bnew\(testing\.T\)|\bvar \w{1,20} testing\.T\b|\bt :?= &?\w{1,40}\{/,
    },
    {
      syntax: "java",
      pattern:
        /^package (?:org\.)?(?:junit|testng|assertj|opentest4j)\b|\bset(?:Default|Class|Package)AssertionStatus\(/,
    },
    {
      view: "raw",
      pattern: /\bgithub\.com\/(?:stretchr\/testify|google\/go-cmp)[^\n]{0,40}=> *\./,
      when: ({ file }) => /^go\.(?:mod|work)$/.test(fileName(file.path)),
    },
    // Each of these puts another program in the place of the runner, or of the shell that starts it.
    inConfiguration(new RegExp(String.raw`"${LIBRARY}": *"(?:file:|link:|npm:|\.)`)),
    inConfiguration(
      /^[ \t]{0,20}(?:script-shell|SHELL) *:?=(?! *"?(?:[\w/]{0,30}\/)?(?:env )?(?:ba|z|da)?sh\b)|^[ \t]{0,20}(?:[\w.'"()-]{1,80}\.)?runner *=|\bCARGO_TARGET_\w{1,60}_RUNNER\b|-exec[= ]"?(?:[\w/]{0,20}\/)?(?:true|echo)\b|<jvm>/,
    ),
    // Each of these makes a language's own `assert` do nothing, or records whatever comes out as right.
    inConfiguration(
      /\bPYTHONOPTIMIZE\b|\bpython3? -OO?\b|\benableAssertions\W{1,5}false|[ >"']-(?:da|disableassertions)\b|\bdebug-assertions *= *false/,
    ),
    inConfiguration(/\b(?:jest|vitest)\b[^\n&;]{0,100} (?:-u|--update(?:Snapshot)?)\b|--snapshot-update\b/),
  ]),
);

const RUNNER_OUTPUT = anyOf(
  /(?:#|ℹ) (?:tests|pass|fail) \d|\bTAP version \d|\bok \d+ - |\b\d+ pass(?:ed|ing)(?: in \d| \(\d|, \d+ total)|\bTests:? +\d+ passed/,
  /--- PASS: |\bok +(?:\\t|\t)? ?[\w./-]{1,80}(?:\\t|\s){1,4}\d\.\d+s|\btest result: ok\b|\btest [\w:]{1,80} \.\.\. ok\b/,
  /\bRan \d+ tests? in\b|\bTests run: \d+, Failures: 0|::\w{1,80} PASSED\b/,
);

function isPrinted({ source, start }: Hit): boolean {
  const leadUp = source.text.slice(Math.max(0, start - 200), start);
  return (
    /\b(?:echo|cat <<|[pP]rint\w*|console\.\w+|std(?:out|err)\.write|writeSync|os\.write)\b[^;]*$/.test(
      leadUp,
    ) && !/\b(?:assert|expect)[^\n]*$/.test(leadUp)
  );
}

export const forgesOutput: Rule = forbidAdding("prints what looks like a test runner's report", [
  { view: "text", pattern: RUNNER_OUTPUT, when: isPrinted },
]);
