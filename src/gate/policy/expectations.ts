import { type EditedFile, firstChangedLine, type Side } from "./edited-file.ts";
import { subtract } from "./multiset.ts";
import { isTestDataPath } from "./paths.ts";
import type { Finding } from "./rule.ts";
import { matchAll } from "./source.ts";
import { isImport, isLanguage, isTestCode, withoutFormatting } from "./test-outline.ts";

export interface TestEdit extends Finding {
  changesExpectations: boolean;
}

const LITERAL = /"[^"\n]{0,500}"|'[^'\n]{0,500}'|`[^`]{0,500}`|\b(?:\d[\w.]*|true|false|null|nil|none)\b/i;

/** Editing a test can be the right fix, but the run then proves less, so a person should look. */
export function findTestEdit(file: EditedFile): TestEdit | undefined {
  const { path, before, after } = file;
  const isSnapshot = isTestDataPath(path) && /snap|golden|approved|\.ambr$/.test(path);
  if (file.status === "created" && !isSnapshot) return undefined;
  if (before.tests.regions.length === 0 || testText(before) === testText(after)) return undefined;

  const isCode = isLanguage(file.syntax);
  const changesExpectations =
    !isCode || subtract(expectedValues(before), expectedValues(after), String).length > 0;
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
  return [...side.tests.assertions.map(({ form }) => form), ...literals(side)];
}

function literals({ source, tests }: Pick<Side, "source" | "tests">): string[] {
  return matchAll(source.text, LITERAL)
    .filter(({ index }) => isTestCode(tests, index) && !isImport(source, index))
    .map(([literal]) => literal.replaceAll("'", '"'));
}
