import { type Assertion, findAssertions } from "./assertions.ts";
import { blocksAround } from "./blocks.ts";
import type { Reading } from "./claims.ts";
import type { Language, Syntax } from "./file-kinds.ts";
import { isInSignature, type NamedFunction } from "./functions.ts";
import { lastStartingBy, type Range, rangeAround, type Source } from "./source.ts";

export interface TestCase extends Range {
  name: string;
  /** Its index among the tests of its file. */
  position: number;
}

export interface TestOutline {
  /** The parts that are test code: all of a test file, or Rust's inline test items. */
  regions: Range[];
  cases: TestCase[];
  /** The functions in test code that are not tests. */
  helpers: NamedFunction[];
  assertions: Assertion[];
}

const DECLARATIONS: Record<Language, RegExp> = {
  javascript:
    /(?:(?<![\w$.])[xf]?(?:it|test|specify)|\b(?:t|Deno)\.test)(?:\.(?:only|skip|todo|each|for|concurrent|serial|fails|failing|skipIf|runIf)){0,3} ?[(`]/,
  python: /\bdef (?<name>test\w*)/,
  go: /\bfunc (?:\([^()\n]{1,80}\) )?(?<name>(?:Test(?!Main\b)|Fuzz|Example)(?![a-z])\w*)/,
  rust: /#\[(?:\w{1,20}::)?(?:test|rstest)\b[^{};]{0,300}?\bfn (?<name>\w+)/,
  java: /@(?:[\w.]{1,40}\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b[^;]{0,600}?\b(?:void|fun|Stream<\w{1,20}>) (?<name>\w+)/,
};

const IMPORT_LINE = /^\s{0,80}(?:import|from|use)\b/;

export function isImport(source: Source, offset: number): boolean {
  const { start, end } = source.lineAt(offset);
  return IMPORT_LINE.test(source.code.slice(start, Math.min(end, start + 100)));
}

export function isTestCode({ regions }: TestOutline, offset: number): boolean {
  return rangeAround(regions, offset) !== undefined;
}

export function outlineTests(reading: Reading, functions: NamedFunction[], isTestFile: boolean): TestOutline {
  const { source } = reading;
  const { syntax } = source;
  const regions = isTestFile ? [{ start: 0, end: source.raw.length }] : inlineTestItems(source);
  const outline: TestOutline = { regions, cases: [], helpers: [], assertions: [] };
  if (!isLanguage(syntax) || regions.length === 0) return outline;

  const declared = source
    .matchCode(DECLARATIONS[syntax])
    .filter((match) => isTestCode(outline, match.index) && isCollected(source, match))
    .map((match) => readCase(source, syntax, match));
  const cases = syntax === "python" ? withoutRedefined(source, declared) : declared;
  outline.cases = cases.map((test, position) => ({ ...test, position }));
  outline.helpers = functions.filter(
    ({ name, start }) => isTestCode(outline, start) && testAround(outline, start)?.name !== name,
  );
  const isWanted = (at: number): boolean =>
    isTestCode(outline, at) && !isImport(source, at) && !isInSignature(functions, at);
  outline.assertions = findAssertions(reading, syntax, isWanted);
  return outline;
}

export function testAround({ cases }: TestOutline, offset: number): TestCase | undefined {
  return rangeAround(cases, offset);
}

export function holdsAssertion({ assertions }: TestOutline, { start, end }: Range): boolean {
  return (lastStartingBy(assertions, end - 1)?.start ?? -1) >= start;
}

/** Runners pass over private methods, nested functions and classes that are not named as tests. */
function isCollected(source: Source, { 0: head, index }: RegExpExecArray): boolean {
  if (source.syntax === "java") return !/\b(?:private|static) /.test(head);
  if (source.syntax !== "python") return true;
  return blocksAround(source, index).every(
    ({ kind, head }) => kind !== "function" && (kind !== "class" || /Test|Mixin|\((?!object\))\w/.test(head)),
  );
}

/** In Python, a second definition takes the place of the first. */
function withoutRedefined<T extends Range & { name: string }>(source: Source, cases: T[]): T[] {
  const key = ({ name, start }: T): string => `${source.lineAt(start).parent?.number} ${name}`;
  const last = new Map(cases.map((test) => [key(test), test]));
  return cases.filter((test) => last.get(key(test)) === test);
}

export function isLanguage(syntax: Syntax): syntax is Language {
  return syntax in DECLARATIONS;
}

export function inlineTestItems(source: Source): Range[] {
  if (source.syntax !== "rust") return [];
  const items: Range[] = [];
  for (const { index: start } of source.matchCode(/#\[(?:cfg\((?:all\()?|\w{1,20}::)?(?:rs)?test\b/)) {
    if (start >= (items.at(-1)?.end ?? 0)) items.push({ start, end: bodyEnd(source, start) });
  }
  return items;
}

function readCase(source: Source, language: Language, match: RegExpExecArray): Range & { name: string } {
  const start = match.index;
  const headEnd = start + match[0].length;
  const name = match.groups?.name ?? "";
  if (language === "python") return { name, start, end: source.lineAt(start).blockEnd };
  if (language !== "javascript") return { name, start, end: bodyEnd(source, headEnd) };

  // In `test.each(rows)("name", ...)` the test is the second call.
  const firstCallEnd = source.bracketEnd(headEnd - 1) ?? headEnd;
  const open = source.code[firstCallEnd] === "(" ? firstCallEnd : headEnd - 1;
  const title = /^\s*(["'`])(.*?)\1/.exec(source.text.slice(open + 1, open + 300))?.[2] ?? "";
  return { name: title, start, end: source.bracketEnd(open) ?? headEnd };
}

/** The end of the braces that follow a signature, or of the declaration if it has none. */
function bodyEnd(source: Source, signature: number): number {
  const stop = signature + source.code.slice(signature, signature + 1000).search(/[{;]|$/);
  return source.bracketEnd(stop) ?? stop + 1;
}
