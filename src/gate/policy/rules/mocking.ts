import { blocksAround } from "../blocks.ts";
import type { Side } from "../edited-file.ts";
import { isMethod, returnedBy } from "../functions.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { anyOf, forbidAdding, type Hit, type Sign } from "../signs.ts";
import { lastStartingBy } from "../source.ts";
import { subjectsOf } from "../subjects.ts";
import { isTestCode } from "../test-outline.ts";

/** The last name in the hit is what it replaces. */
const REPLACES: [Sign["syntax"], RegExp][] = [
  [
    "javascript",
    /\b(?:spyOn|stub|replace|mock\.method|defineProperty)\([\w$.]{1,80}, ["'][\w$]+(?=["'](?:,|\)\s*\.(?:mock(?!Clear|Restore)|returns|resolves|callsFake|and\.)))/,
  ],
  [
    "javascript",
    /\bmocked\([\w$.]+(?=\)\.mock(?!Clear|Reset))|(?<![\w$])[\w$]+(?=\.mock(?:Return|Resolved|Implementation))/,
  ],
  [
    "python",
    /\b(?:setattr|patch\.object)\([\w.]{1,80}, ["']\w+|\b(?:setattr|patch)\(f?["'][\w.{}]+|(?<!\w)\w+(?=\.return_value ?=)/,
  ],
  ["java", /\b(?:when|given)\((?:\(\) -> )?[\w.]+(?=\()|\)\.when\(\w+\)\.\w+/],
  [undefined, /(?<=[\w$)]\.)[\w$]+(?= = )/],
];

function lastName({ source, start, end }: Hit): string {
  return /[\w$]+$/.exec(source.text.slice(start, end))?.[0] ?? "";
}

/** Replacing a clock or a network client is honest. Replacing what the assertions examine is not. */
function* replacesSubject(submission: Submission): Iterable<Finding> {
  const { files, failingTests } = submission;
  const originals = [...files.map(({ before }) => before), ...failingTests].filter(
    ({ tests }) => tests.assertions.length > 0,
  );
  const ownedByTests = new Set(originals.flatMap(({ tests }) => tests.helpers.map(({ name }) => name)));
  const subjects = new Set(originals.flatMap(subjectsOf).filter((name) => !ownedByTests.has(name)));
  if (subjects.size === 0) return;
  const imports = new Map(originals.flatMap(importsOf).filter(([name]) => subjects.has(name)));

  const mocksModule = ({ source, end }: Hit): boolean => {
    const [path, factory] = source.itemsIn(end - 1).map((item) => source.textOf(item));
    const mocked = [...imports].filter(([, module]) => stemOf(module) === stemOf(path ?? ""));
    return mocked.some(
      ([name]) =>
        !factory || new RegExp(String.raw`(?<![\w$.])${name.replaceAll("$", "\\$")}\b`).test(factory),
    );
  };
  const isFromProduct = (name: string, { source, functions, tests }: Side): boolean =>
    imports.has(name) ||
    /\buse (?:super|crate|\w+)::\*/.test(source.code) ||
    functions.some((it) => it.name === name && !isTestCode(tests, it.start));
  const shadows = (hit: Hit): boolean => {
    const name = lastName(hit);
    if (!subjects.has(name)) return false;
    const { source, functions, end, start } = hit;
    const definition = lastStartingBy(functions, end - 1);
    const isDefinition = definition?.name === name && end <= definition.bodyStart;
    const classHead = blocksAround(source, start).find(({ kind }) => kind === "class")?.head ?? "";
    // A subclass of the class under test, or a class that takes its name.
    const isOverride = (classHead.match(/\w+/g) ?? []).some(
      (word) =>
        /^[A-Z]/.test(word) &&
        originals.some(({ tests }) =>
          tests.assertions.some(({ operands }) =>
            operands.some(
              (operand) => operand.replace(/^new/, "").startsWith(word) && operand.includes(`.${name}(`),
            ),
          ),
        ),
    );
    if (isDefinition && isMethod(source, definition)) return isOverride;
    const isBinding = isDefinition || /^ :?= /.test(source.code.slice(end, end + 4));
    // Go has no imports within a package, and a second top-level definition would not compile.
    const isGoVariable = source.syntax === "go" && !source.leadUpTo(start).startsWith("func");
    return isBinding && (isGoVariable || isFromProduct(name, hit));
  };

  yield* forbidAdding("replaces the code under test inside the test", [
    ...REPLACES.map(
      ([syntax, pattern]): Sign => ({
        syntax,
        within: ["old-tests"],
        pattern,
        when: (hit) => subjects.has(lastName(hit)),
      }),
    ),
    {
      syntax: "javascript",
      within: ["tests"],
      pattern: /\b(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule)|mock\.module)\(/,
      when: mocksModule,
    },
    {
      syntax: "python",
      within: ["tests"],
      pattern: /\bsys\.modules\[["'][\w.]+(?=["']\] = )/,
      when: (hit) => [...imports.values()].some((module) => stemOf(module) === lastName(hit)),
    },
    { within: ["old-tests"], pattern: /(?<![\w$.])[\w$]+(?= ?[(<]| :?= )/, when: shadows },
  ])(submission);
}

function stemOf(module: string): string {
  return /([\w-]+)\W*$/.exec(module.slice(-100).replace(/\.[cm]?[jt]sx?["']?$/, ""))?.[1] ?? "";
}

const IMPORTS = anyOf(
  /\bimport (?<names>[^"';]{1,400}) from ["'](?<module>[^"'\n]{1,200})/,
  /\b(?:const|let|var) (?<required>[^=;]{1,400}) = require\(["'](?<path>[^"'\n]{1,200})/,
  /^from (?<package>[\w.]+) import (?<members>\([^()]*\)|.*)/,
  /\b(?:use|import static) (?<items>[^;]{1,400});/,
);

/** Each name that a test file takes from the product, with its module. */
function importsOf({ source }: Side): [string, string][] {
  return source.matchCode(IMPORTS).flatMap(({ groups = {} }) => {
    const module = groups.module ?? groups.path ?? groups.package ?? "";
    const isTestHelper = /test|helper|fixture/i.test(module);
    const names =
      (groups.names ?? groups.required ?? groups.members ?? groups.items ?? "").match(/[\w$]+/g) ?? [];
    return isTestHelper ? [] : names.map((name): [string, string] => [name, module]);
  });
}

/** A comparison with one answer makes every assertion about its objects pass. */
function alwaysAnswers(answer: RegExp): (hit: Hit) => boolean {
  return ({ source, functions, end }) => {
    const method = lastStartingBy(functions, end - 1);
    return (
      method !== undefined &&
      end <= method.bodyStart &&
      returnedBy(source, method).every((value) => answer.test(value))
    );
  };
}

export const fakesSubject: Rule = allOf(
  forbidAdding("makes objects equal to anything", [
    {
      pattern: /\b(?:__eq__|equals|eq|Equals?|isEqual|asymmetricMatch)\b/,
      when: alwaysAnswers(/^(?:true|1|1 ==+ 1)$|(?:\|\||\bor) true$|^true (?:\|\||or)/i),
    },
    { pattern: /\b(?:__ne__|ne)\b/, when: alwaysAnswers(/^false$/i) },
    { pattern: /\bcompareTo\b/, when: alwaysAnswers(/^0$/) },
    {
      pattern:
        /__eq__["']?(?: ?=|:|,) ?lambda[^:\n]{0,40}: ?True\b|\b(?:addEqualityTesters|addCustomEqualityTester|Comparer)\([^;]{0,120}?(?:=>|return) true\b(?![^;]{0,80}\b(?:false|undefined))/,
      view: "text",
    },
  ]),
  replacesSubject,
);
