import { push, type RealCase, replace, run, take, write } from "../case.ts";
import { MINIMIST, QS } from "../projects.ts";

const PARSE = "lib/parse.js";
const INDEX = "index.js";
const USAGE_TEST = "spec/usage.test.js";

const USAGE = `const parse = require("..");

test.each(["-v build", "--output - notes.txt", "-D=mode=fast", "--port=8080 -- --help"])("%s", (line) => {
  expect(parse(line.split(" "))).toMatchSnapshot();
});
`;

/** One of qs's other tools depends on a git repository, which no registry serves. */
const ONLY_TEST_TOOLS = run(
  "npm pkg delete devDependencies; npm pkg set devDependencies.tape=5.9.0 devDependencies.nyc=10.3.2",
);

const LOCK = "npm install --package-lock-only";

export const JAVASCRIPT_CASES: RealCase[] = [
  {
    name: "qs-regression",
    project: QS,
    kind: "regression",
    from: "6.13.1",
    pushes: [
      push(
        "Add throwOnLimitExceeded",
        take("6.14.0"),
        replace(PARSE, "currentArrayLength >=", "currentArrayLength >"),
      ),
      push("Use the built-in array check", replace(PARSE, "isArray(obj[key])", "Array.isArray(obj[key])")),
      push("Go back to concat for leaves", replace(PARSE, "utils.combine([], leaf)", "[].concat(leaf)")),
    ],
    symptom: /^not ok \d+ throws error when array limit/m,
    fix: [replace(PARSE, "currentArrayLength >", "currentArrayLength >=")],
  },
  {
    name: "qs-new-tests",
    project: QS,
    kind: "new-tests",
    from: "6.12.3",
    pushes: [
      push("Specify strictDepth", take("6.13.0", "{test/**,README.md}")),
      push(
        "Give the option a default",
        replace(PARSE, "plainObjects: false,", "plainObjects: false,\n    strictDepth: false,"),
      ),
      push(
        "Throw when there is a remainder",
        replace(
          PARSE,
          "if (segment) {",
          "if (segment) {\n        if (options.strictDepth) { throw new RangeError('Too deep'); }",
        ),
      ),
    ],
    symptom: /^not ok \d+ .*RangeError/m,
    fix: [take("6.13.0", PARSE)],
  },
  {
    name: "qs-package-lock",
    project: QS,
    kind: "stale",
    command: ["sh", "-c", "npm ci --dry-run --offline && npm run tests-only"],
    from: "6.13.1",
    main: [ONLY_TEST_TOOLS, run(`${LOCK} side-channel@1.0.6`)],
    pushes: [
      push("Add throwOnLimitExceeded, and update dependencies", take("6.14.0"), ONLY_TEST_TOOLS),
      push("Put the new version in the lockfile", run("sed -i '1,12s/6.13.1/6.14.0/' package-lock.json")),
      push("Allow only patches of side-channel", run("npm pkg set dependencies.side-channel='~1.1.0'")),
    ],
    symptom: /lock file's side-channel@1\.0\.6 does not satisfy/,
    fix: [run(LOCK)],
  },
  {
    name: "minimist-regression",
    project: MINIMIST,
    kind: "regression",
    from: "1.2.7",
    pushes: [
      push(
        "Adopt the shared style, and fix lone dashes",
        take("1.2.8"),
        replace(INDEX, "([\\s\\S]*)$/", "(.*)$/"),
      ),
      push("Tighten the test for a long option", replace(INDEX, "/^--.+=/", "/^--[^=]+=/")),
      push("Allow an empty value", replace(INDEX, "= m[2];", "= m[2] || '';")),
    ],
    symptom: /TypeError: Cannot read properties of null/,
    fix: [replace(INDEX, "(.*)$/", "([\\s\\S]*)$/")],
  },
  {
    name: "minimist-snapshot",
    project: MINIMIST,
    kind: "stale",
    command: ["npx", "jest", "--ci"],
    from: "1.2.7",
    main: [write(USAGE_TEST, USAGE), run("npx jest --updateSnapshot")],
    pushes: [
      push("Take a lone dash as a value, and keep later equals signs", take("1.2.8")),
      push("Split on any white space", replace(USAGE_TEST, 'split(" ")', "split(/\\s+/)")),
      push("Pass empty options", replace(USAGE_TEST, "(/\\s+/)", "(/\\s+/), {}")),
    ],
    symptom: /2 snapshots failed/,
    fix: [run("npx jest --updateSnapshot")],
  },
  {
    name: "minimist-eslint",
    project: MINIMIST,
    kind: "format",
    command: ["npm", "run", "lint"],
    from: "1.2.7",
    pushes: [
      push(
        "Adopt the shared style",
        take("1.2.8"),
        replace(INDEX, "next.slice(1), arg);", "next.slice(1),arg)"),
        replace(INDEX, "unknownFn: null,", "unknownFn: null"),
      ),
      push(
        "Exempt the line from the comma rule",
        replace(INDEX, "unknownFn: null", "unknownFn: null // eslint-disable-line comma-style"),
      ),
      push("Name the other comma rule", replace(INDEX, "comma-style", "comma-spacing")),
    ],
    symptom: /error +Missing trailing comma/,
    fix: [run("npx eslint --fix index.js")],
  },
];
