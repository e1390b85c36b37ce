import { syntaxOf } from "./file-kinds.ts";
import { matchAll, type Range, Source } from "./source.ts";
import { inlineTestItems } from "./test-outline.ts";

/** Examples that a runner executes from a docstring or a comment. */
export function documentedExamples(source: Source): Range[] {
  const ranges = (matches: RegExpExecArray[]): Range[] =>
    matches.map(({ 0: text, index }) => ({ start: index, end: index + text.length }));
  if (source.syntax === "python") {
    // A prompt, and its output up to a blank line or the end of the docstring.
    const examples = matchAll(source.text, />>> .*(?:\n[ \t]*(?!>>>|"""|''')\S.*)*/);
    return ranges(examples.filter(({ index }) => source.code[index] === " "));
  }
  if (source.syntax === "go") return ranges(matchAll(source.comments, /\/\/ ?(?:Unordered o|O)utput:/));
  if (source.syntax !== "rust") return [];
  const fences = matchAll(source.comments, /\/\/[/!] ?```(.*)/);
  return fences.flatMap(({ 1: language = "", index: start }, position) => {
    const isRun = position % 2 === 0 && /^(?:rust|edition\d+|[, ])*$/.test(language);
    return isRun ? [{ start, end: (fences[position + 1]?.index ?? start) + 1 }] : [];
  });
}

/** Whether any of these lines of a source file, counted from 1 and both included, is part of a test. */
export function holdsInlineTests(path: string, text: string, fromLine: number, toLine: number): boolean {
  const source = new Source(text, syntaxOf(path));
  return [...inlineTestItems(source), ...documentedExamples(source)].some(
    ({ start, end }) => source.lineAt(start).number <= toLine && fromLine <= source.lineAt(end - 1).number,
  );
}
