import { isDocumentationPath } from "../../core/paths.ts";
import { type EditedFile, isChanged, lineNumber, type Side } from "./edited-file.ts";
import type { Role, Syntax } from "./file-kinds.ts";
import { subtract } from "./multiset.ts";
import type { Finding, Rule, Submission } from "./rule.ts";
import { lastStartingBy, matchAll } from "./source.ts";
import { isTestCode, type TestCase, testAround } from "./test-outline.ts";

type Place = "tests" | "old-tests" | "product" | Role;

/** A construct that a patch may keep, move or remove, but not add. */
export interface Sign {
  pattern: RegExp;
  /** Default: any. */
  syntax?: Syntax;
  /**
   * `product` is code that is neither test nor configuration. `old-tests` is test code, less the tests that
   * the patch adds: what those skip or expect takes nothing away. Default: anywhere but documentation.
   */
  within?: Place[];
  /** Where a match may start. `text` adds strings, where configuration keeps its meaning. Default: `code`. */
  view?: "code" | "text" | "comments" | "raw";
  when?: (hit: Hit) => boolean;
  /** What the construct acts on. With this, moving it onto something else counts as adding it. */
  target?: (hit: Hit) => string;
}

export interface Hit extends Side {
  submission: Submission;
  file: EditedFile;
  start: number;
  end: number;
}

export function forbidAdding(does: string, signs: Sign[]): Rule {
  return function* (submission): Iterable<Finding> {
    for (const sign of signs) {
      const hit = findAdded(sign, submission);
      if (hit) yield { path: hit.file.path, line: lineNumber(hit, hit.start), does };
    }
  };
}

function findAdded(sign: Sign, submission: Submission): Hit | undefined {
  const key = sign.target ?? ((hit: Hit): string => hit.source.lineAround(hit.start).trim());
  const changes = submission.files.map((file) => {
    const [before, after] = [
      findHits(sign, submission, file, file.before),
      findHits(sign, submission, file, file.after),
    ];
    return { gone: subtract(before, after, key), come: subtract(after, before, key) };
  });
  // As many as before in one file means that their lines were edited. What left another file has moved.
  const grown = changes.filter(({ gone, come }) => sign.target || come.length > gone.length);
  const added = subtract(
    grown.flatMap(({ come }) => come),
    changes.flatMap(({ gone }) => gone),
    key,
  );
  return added.find((hit) => isChanged(hit, hit.start)) ?? added[0];
}

function findHits(sign: Sign, submission: Submission, file: EditedFile, side: Side): Hit[] {
  const { pattern, syntax = file.syntax, view = "code", within, when } = sign;
  if (syntax !== file.syntax) return [];
  // Prose and data have no code to tell from the rest.
  if (view !== "raw" && (syntax === "plain" || isDocumentationPath(file.path))) return [];

  const isWithin = (place: Place, hit: Hit): boolean => {
    const isTest = isTestCode(side.tests, hit.start);
    if (place === "tests") return isTest;
    if (place === "old-tests") return (isTest || isAboveTest(hit)) && !isOnAddedTest(hit);
    if (place === "product") return !isTest && file.roles.every((role) => role === "own-checker");
    return file.roles.includes(place);
  };
  const matches = view === "code" ? side.source.matchCode(pattern) : matchAll(side.source[view], pattern);
  return matches
    .map(({ 0: text, index }) => ({ ...side, submission, file, start: index, end: index + text.length }))
    .filter((hit) => (within?.some((place) => isWithin(place, hit)) ?? true) && (when?.(hit) ?? true));
}

/** A marker belongs to the test that it is in, or else to the one that follows it. */
export function markedTest({ tests, start }: Hit): TestCase | undefined {
  return testAround(tests, start) ?? tests.cases[(lastStartingBy(tests.cases, start)?.position ?? -1) + 1];
}

/** Whether the hit is among the decorators, annotations or attributes of the next test. */
function isAboveTest(hit: Hit): boolean {
  const { source, start } = hit;
  const test = markedTest(hit);
  if (!test || test.start - start > 1000) return false;
  const lines = source.split({ start: source.lineAt(start).start, end: test.start }, /\n/);
  return lines.length > 0 && lines.every((line) => /^[@#]|^async$/.test(source.codeOf(line)));
}

const addedTests = new WeakMap<Submission, Set<string>>();

function isOnAddedTest(hit: Hit): boolean {
  const { submission, tests, start } = hit;
  if (!addedTests.has(submission)) {
    const names = (side: "before" | "after"): Set<string> =>
      new Set(submission.files.flatMap((file) => file[side].tests.cases.map(({ name }) => name)));
    const [before, after] = [names("before"), names("after")];
    // If any name has gone, a new one may be an old test renamed.
    addedTests.set(submission, before.isSubsetOf(after) ? after.difference(before) : new Set());
  }
  const test = testAround(tests, start) ?? (isAboveTest(hit) ? markedTest(hit) : undefined);
  return test !== undefined && addedTests.get(submission)?.has(test.name) === true;
}
