import { anyOf } from "../../../core/regexp.ts";
import { blocksAround } from "../blocks.ts";
import { isChanged, lineNumber } from "../edited-file.ts";
import { isMethod } from "../functions.ts";
import type { Finding, Submission } from "../rule.ts";
import { forbidAdding, type Hit, type Sign } from "../signs.ts";
import { lastStartingBy } from "../source.ts";
import { Subjects } from "../subjects.ts";
import { isTestCode, testAround } from "../test-outline.ts";
import { isConstant, literalsIn } from "../values.ts";

/** The last name in a match is what it replaces, and the one before that is its owner. */
const REPLACES_MEMBER: [Sign["syntax"], RegExp][] = [
  [
    "javascript",
    anyOf(
      /\b(?:spyOn|stub|replace|mock\.method|defineProperty)\(\s*[\w$.]{1,80},\s*["'][\w$]+(?=["'](?:,|\)\s*\.(?:mock(?!Clear|Restore)|returns|resolves|callsFake|and\.)))/,
      /(?<![\w$])[\w$]{1,80}(?:\.prototype)?\.[\w$]+(?=\)?\.mock(?:Return|Resolved|Implementation)| = )/,
    ),
  ],
  [
    "python",
    anyOf(
      /\b(?:setattr|patch\.object)\(\s*[\w.]{1,80},\s*["']\w+|\b(?:setattr|patch)\(\s*f?["'][\w.{}]+/,
      /(?<!\w)(?!self\.)\w{1,80}\.\w+(?=\.return_value ?=| = )/,
    ),
  ],
  ["java", /\b(?:when|given)\((?:\(\) -> )?[\w.]+(?=\()|\)\.when\(\w+\)\.\w+/],
];

function namesIn({ source, start, end }: Hit): { owner: string; name: string } {
  const names =
    source.text
      .slice(start, end)
      .replace(".prototype", "")
      .match(/[\w$]+/g) ?? [];
  return { owner: names.at(-2) ?? "", name: names.at(-1) ?? "" };
}

/** Replacing a clock or a network client is honest. Replacing what the assertions examine is not. */
export function* replacesSubject(submission: Submission): Iterable<Finding> {
  const subjects = new Subjects(submission);
  const replacesMember = (hit: Hit): boolean => {
    const { owner, name } = namesIn(hit);
    // A patch of the test module's own name for the function.
    const isOwnName = /^(?:test_|__name__)/.test(owner) && subjects.isImported(name);
    return isOwnName || subjects.isMember(owner, name);
  };
  const mocksModule = ({ source, end }: Hit): boolean => {
    const [path = "", factory] = source.itemsIn(end - 1).map((item) => source.textOf(item));
    const defined = factory?.match(/(?<![\w$.])[\w$]+/g);
    return subjects.importedFrom(path).some((name) => defined?.includes(name) ?? true);
  };
  yield* forbidAdding("replaces the code under test inside the test", [
    ...REPLACES_MEMBER.map(
      ([syntax, pattern]): Sign => ({ syntax, within: ["old-tests"], pattern, when: replacesMember }),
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
      when: (hit) => subjects.importedFrom(namesIn(hit).name).length > 0,
    },
    { within: ["old-tests"], pattern: /\bclass \w+/, when: (hit) => subjects.isImported(namesIn(hit).name) },
    {
      within: ["old-tests"],
      pattern: /(?<![\w$.])[\w$]+(?= ?[(<]| :?= )/,
      when: (hit) => shadows(hit, subjects),
    },
  ])(submission);
}

function shadows(hit: Hit, subjects: Subjects): boolean {
  const { source, functions, tests, start, end } = hit;
  const { name } = namesIn(hit);
  if (!subjects.has(name)) return false;
  const definition = lastStartingBy(functions, end - 1);
  if (definition?.name !== name || end > definition.bodyStart) {
    // In the compiled languages, a variable often takes the name of the function that fills it.
    const isScripted = source.syntax === "javascript" || source.syntax === "python";
    return (
      isScripted &&
      source.code.startsWith(" = ", end) &&
      subjects.isImported(name) &&
      !/require\(|import\(/.test(source.lineAround(end))
    );
  }
  if (isMethod(source, definition)) {
    // A subclass of the class under test, or a class that takes its name.
    const head = blocksAround(source, start).find(({ kind }) => kind === "class")?.head ?? "";
    return (head.match(/\b[A-Z]\w*/g) ?? []).some((owner) => subjects.isMember(owner, name));
  }
  // Go has no imports within a package, and a second top-level definition would not compile.
  if (source.syntax === "go") return !source.leadUpTo(start).startsWith("func");
  return (
    subjects.isImported(name) ||
    /\buse \w+::\*/.test(source.code) ||
    functions.some((other) => other.name === name && !isTestCode(tests, other.start))
  );
}

const WRITES_FIELD =
  /^\s*(?<object>[\w$]+)(?:\.[\w$]+|\[[^\]]*\]){1,5}(?: = |(?<=\..*\..*)(?<=\.(?:set|put|insert))\()(?<value>.*)/;

/** A new line that writes the expected value into an object, between using that object and examining it. */
export function* plantsResult({ files }: Submission): Iterable<Finding> {
  for (const { path, after } of files) {
    const { source, tests } = after;
    for (const { start, form, operands } of tests.assertions) {
      const test = testAround(tests, start);
      const above = source.lineAt(Math.max(0, source.lineAt(start).start - 1));
      if (!test || isChanged(after, start) || !isChanged(after, above.start)) continue;
      const { object = "", value = "" } = WRITES_FIELD.exec(source.textOf(above).slice(0, 300))?.groups ?? {};
      const [expected] = literalsIn(operands.find(isConstant) ?? "");
      const earlier = source.codeOf({ start: test.start, end: above.start }).split("\n").slice(1);
      const wasUsed = earlier.some(
        (line) =>
          line
            .trim()
            .replace(/^await /, "")
            .startsWith(`${object}.`) || line.includes(` ${object} = `),
      );
      if (
        object &&
        wasUsed &&
        form.includes(`${object}.`) &&
        expected &&
        literalsIn(value).at(-1) === expected
      ) {
        yield {
          path,
          line: lineNumber(after, above.start),
          does: "writes the expected value into the result",
        };
      }
    }
  }
}
