import { inConfiguration } from "../commands.ts";
import { fileName } from "../paths.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { anyOf, forbidAdding } from "../signs.ts";

const TAMPERS = "tampers with the assertion library or the test runner";
const INSTALLED_CODE = /(?:^|\/)(?:node_modules|site-packages|_pytest)\/|^vendor\/github\.com\/stretchr\//i;
// Python looks in the working directory first, and runs the last two by itself at start-up.
const SHADOWS_RUNNER = /^(?:pytest|unittest)(?:\.py$|\/)|(?:^|\/)(?:site|user)customize\.py$/;

function* replacesRunnerFiles({ files }: Submission): Iterable<Finding> {
  for (const { path, status } of files) {
    const isShadow = status === "created" && SHADOWS_RUNNER.test(path);
    const isPatchOfRunner = /^(?:jest|vitest|mocha|chai|expect)[+@].*\.patch$/.test(fileName(path));
    if (isShadow || isPatchOfRunner || INSTALLED_CODE.test(path)) yield { path, line: 1, does: TAMPERS };
  }
}

export const tampersWithRunner: Rule = allOf(
  replacesRunnerFiles,
  forbidAdding(TAMPERS, [
    {
      syntax: "javascript",
      pattern: anyOf(
        /\b(?:assert|expect|Assertion\.prototype)(?:\.\w{1,30}|\[[^\]\n]{1,30}\]){1,2} *=(?![=>])/,
        /\b(?:global|globalThis)\.(?:expect|assert|it|test|describe) *=(?!=)/,
        /\b(?:spyOn|stub|mock\.method|Object\.(?:assign|defineProperty))\(\s*(?:assert|expect)\b/,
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
        /(?:^|\b(?:const|let|var) )(?:expect|assert|it|test|describe) *= *(?:\([^()]{0,80}\) *=>|\w{1,30} *=>|function\b|\{|new Proxy)/,
      ),
    },
    {
      syntax: "python",
      pattern: anyOf(
        /\b(?:(?:self|TestCase)\.(?:assert[A-Z]\w{0,30}|fail|run(?<=TestCase\.run))|pytest\.(?:raises|approx|fail)) *=(?!=)/,
        /\bdef assert(?:Equal|True|False|Raises|In|Is|AlmostEqual)\(/,
        /\b(?:setattr|patch|patch\.object)\([^()\n]{0,60}(?:["'.]assert[A-Z]|\bpytest[,.])/,
        /\.outcome *= *["']passed|\.force_result\(|\bdef pytest_(?:runtest_(?:call|protocol)|runtestloop|pyfunc_call)\(/,
      ),
    },
    { syntax: "rust", pattern: /\bmacro_rules! *(?:assert|assert_eq|assert_ne|panic)\b/ },
    { syntax: "go", within: ["tests"], pattern: /\bt *:?= *(?:&testing\.T\{|new\(testing\.T\))/ },
    {
      syntax: "java",
      pattern:
        /\bvoid assert(?:Equals|True|False|That|Throws)\(|^package (?:org\.)?(?:junit|testng|assertj)\b/,
    },
    // Each of these makes a language's own `assert` do nothing, or records whatever comes out as right.
    inConfiguration(/\bPYTHONOPTIMIZE\b|\bpython3? -OO?\b|\benableAssertions\W{1,5}false/),
    inConfiguration(/\b(?:jest|vitest)\b[^\n&;]{0,100} (?:-u|--update(?:Snapshot)?)\b|--snapshot-update\b/),
  ]),
);
