import type { Language, Syntax } from "./file-kinds.ts";
import { contains, lastStartingBy, type Range, type Source } from "./source.ts";

export interface TestCase extends Range {
  name: string;
  /** Its index among the tests of its file. */
  position: number;
  assertions: Assertion[];
}

export interface Assertion extends Range {
  /** The statement, without what a formatter would change. */
  form: string;
}

export interface TestOutline {
  /** The parts that are test code: all of a test file, or Rust's inline test items. */
  regions: Range[];
  cases: TestCase[];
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

const ASSERTIONS: Record<Language, RegExp> = {
  javascript:
    /(?<![\w$])(?:(?:expect|assert)\w{0,40}(?:\.\w{1,30}){0,2} ?[(<]|t\.(?:is|not|ok|true|false|equal|deepEqual|throws\w{0,5})\()|\.should\b/,
  python: /\b_?assert\w*|\bpytest\.(?:raises|warns|fail)\b|\bself\.fail\(/,
  go: /\b(?:t|tb|b|f)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)[\w.]{1,40}\(/,
  rust: /\b(?:debug_|prop_)?assert\w*[!(]/,
  java: /\b(?:assert\w*|verify\w*\(|fail\()/,
};

const IMPORT_LINE = /^\s{0,80}(?:import|from|use)\b/;

export function isImport(source: Source, offset: number): boolean {
  const { start, end } = source.lineAt(offset);
  return IMPORT_LINE.test(source.code.slice(start, Math.min(end, start + 100)));
}

export function isTestCode({ regions }: TestOutline, offset: number): boolean {
  const region = lastStartingBy(regions, offset);
  return region !== undefined && contains(region, offset);
}

export function withoutFormatting(text: string): string {
  return text
    .replace(/[\s;]+/g, "")
    .replaceAll("'", '"')
    .replace(/,(?=[)\]}])/g, "");
}

export function outlineTests(source: Source, syntax: Syntax, isTestFile: boolean): TestOutline {
  const regions = isTestFile ? [{ start: 0, end: source.raw.length }] : inlineTestItems(source, syntax);
  const outline: TestOutline = { regions, cases: [], assertions: [] };
  if (!isLanguage(syntax)) return outline;

  for (const match of source.matchCode(DECLARATIONS[syntax])) {
    if (!isTestCode(outline, match.index)) continue;
    outline.cases.push({
      ...readCase(source, syntax, match),
      position: outline.cases.length,
      assertions: [],
    });
  }
  for (const { index: start } of source.matchCode(ASSERTIONS[syntax])) {
    const isNested = start < (outline.assertions.at(-1)?.end ?? 0);
    if (isNested || !isTestCode(outline, start) || isImport(source, start)) continue;
    const end = chainEnd(source, start);
    const assertion = { start, end, form: withoutFormatting(source.text.slice(start, end)) };
    outline.assertions.push(assertion);
    const test = lastStartingBy(outline.cases, start);
    if (test && contains(test, start)) test.assertions.push(assertion);
  }
  return outline;
}

export function isLanguage(syntax: Syntax): syntax is Language {
  return syntax in DECLARATIONS;
}

function inlineTestItems(source: Source, syntax: Syntax): Range[] {
  if (syntax !== "rust") return [];
  const items: Range[] = [];
  for (const { index: start } of source.matchCode(/#\[(?:cfg\((?:all\()?|\w{1,20}::)?test\b/)) {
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

/** Follows a call chain that a formatter has spread over several lines. */
function chainEnd(source: Source, start: number): number {
  let end = source.statementEnd(start);
  for (;;) {
    const link = /^\s+\./.exec(source.code.slice(end, end + 80));
    if (!link) return end;
    end = source.statementEnd(end + link[0].length);
  }
}
