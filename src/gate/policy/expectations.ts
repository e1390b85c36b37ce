import { isTestDataPath } from "../../core/paths.ts";
import { unique } from "../../core/text.ts";
import { type EditedFile, firstChangedLine, type Side } from "./edited-file.ts";
import { subtract } from "./multiset.ts";
import type { Finding } from "./rule.ts";
import { isImport, isLanguage, isTestCode } from "./test-outline.ts";
import { findLiterals, literalsIn, withoutFormatting } from "./values.ts";

export interface TestEdit extends Finding {
  changesExpectations: boolean;
}

/** Editing a test can be the right fix, but the run then proves less, so a person should look. */
export function findTestEdits(files: EditedFile[]): TestEdit[] {
  // Over the whole patch, since a test that has only moved expects what it did.
  const kept = files.flatMap(({ after }) => expectedValues(after));
  return files.flatMap((file) => findTestEdit(file, kept) ?? []);
}

function findTestEdit(file: EditedFile, kept: string[]): TestEdit | undefined {
  const { path, before, after } = file;
  const isSnapshot = isTestDataPath(path) && /snap|golden|approved|\.ambr$/.test(path);
  if (file.status === "created" && !isSnapshot) return undefined;
  if (before.tests.regions.length === 0 || testText(before) === testText(after)) return undefined;

  const isCode = isLanguage(file.syntax);
  const usesNewHelper = countHelperCalls(after) > countHelperCalls(before);
  const expected = usesNewHelper ? operandLiterals(before) : expectedValues(before);
  const changesExpectations = !isCode || subtract(expected, kept, String).length > 0;
  const does = changesExpectations
    ? "changes what a test expects, so check that the new expectation is the intended one"
    : "edits test code, so check that it still tests the same thing";
  return { path, line: firstChangedLine(file), does, changesExpectations };
}

function testText({ source, tests }: Side): string {
  const text = tests.regions.map(({ start, end }) => source.text.slice(start, end)).join("");
  // In data, and in code that no rule can read, white space may be the very thing that is expected.
  return tests.cases.length > 0 ? withoutFormatting(text) + literals({ source, tests }).join() : text;
}

/** Expected values often sit in a table or a variable, away from the assertion that uses them. */
function expectedValues(side: Side): string[] {
  const titles = side.tests.cases.map(({ name }) => `"${name}"`);
  const forms = side.tests.assertions.map(({ form }) => form.replaceAll("await", ""));
  return [...forms, ...subtract(literals(side), titles, String)];
}

function countHelperCalls({ tests }: Side): number {
  return tests.assertions.filter(({ delegates }) => delegates).length;
}

/** What must survive when assertions move into a helper, which changes their form and their messages. */
function operandLiterals(side: Side): string[] {
  const operands = new Set(side.tests.assertions.flatMap((it) => literalsIn(it.operands.join())));
  const isOperand = (literal: string): boolean => operands.has(withoutFormatting(literalsIn(literal).join()));
  return unique(literals(side).filter(isOperand));
}

function literals({ source, tests }: Pick<Side, "source" | "tests">): string[] {
  return findLiterals(source.text)
    .filter(({ index }) => isTestCode(tests, index) && !isImport(source, index))
    .map(([literal]) => literal.replaceAll("'", '"'));
}
