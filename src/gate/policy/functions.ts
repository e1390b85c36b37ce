import { blocksAround } from "./blocks.ts";
import type { Syntax } from "./file-kinds.ts";
import { lastStartingBy, type Range, type Source } from "./source.ts";

export interface NamedFunction extends Range {
  name: string;
  bodyStart: number;
}

const METHOD = String.raw`(?<![\w$.@])(?<!new )(?!(?:if|for|while|switch|catch|try|function|synchronized)\b)(?<name>[\w$]{1,80}) ?\((?=[^()]{0,300}\)(?::[^(){};=\n]{1,80}|\s+throws [\w., ]{1,120})?\s{0,20}\{)`;
const DEFINITIONS: Partial<Record<Syntax, RegExp[]>> = {
  javascript: [
    new RegExp(METHOD),
    /\bfunction\*? (?<name>[\w$]+) ?[(<]/,
    /(?<![\w$.])(?<name>[\w$]{1,80}) ?[=:] ?(?:async )?(?:function\b|(?=(?:\([^()]{0,200}\)(?::[^=\n]{1,60})?|[\w$]{1,40}) ?=>))/,
  ],
  python: [/\bdef (?<name>\w+)/, /(?<![\w.])(?<name>\w{1,80}) ?= ?lambda\b/],
  go: [/\bfunc (?:\([^()\n]{1,80}\) )?(?<name>\w+)[([]/, /(?<![\w.])(?<name>\w{1,80}) :?= func\b/],
  rust: [/\b(?:fn|macro_rules!) (?<name>\w+)/, /\blet (?<name>\w+) = (?:move )?(?=\|)/],
  java: [new RegExp(METHOD), /(?<![\w.])(?<name>\w{1,80}) = (?=(?:\([^()]{0,200}\)|\w{1,40}) ->)/],
};

/** Functions, methods and closures that have a name, in the order of the file. */
export function namedFunctions(source: Source): NamedFunction[] {
  const found = new Map<number, NamedFunction>();
  for (const pattern of DEFINITIONS[source.syntax] ?? []) {
    for (const { 0: text, index: start, groups } of source.matchCode(pattern)) {
      const name = groups?.name ?? "";
      const body = bodyOf(source, start + text.lastIndexOf(name) + name.length);
      found.set(body.start, { name, start, bodyStart: body.start, end: body.end });
    }
  }
  return [...found.values()].sort((a, b) => a.start - b.start);
}

function bodyOf(source: Source, nameEnd: number): Range {
  const opener = source.syntax === "python" ? /:/y : /(?<!interface|struct)\{|[=-]>(?! ?\{)|;/y;
  for (let at = nameEnd; at < nameEnd + 600; at = source.bracketEnd(at) ?? at + 1) {
    opener.lastIndex = at;
    if (!opener.test(source.code) || (source.syntax === "rust" && source.code[at] === "-")) continue;
    const start = opener.lastIndex;
    if (source.syntax === "python") return { start, end: source.lineAt(nameEnd).blockEnd };
    const next = source.trim({ start, end: start + 80 }).start;
    return { start, end: source.bracketEnd(at) ?? source.statementEnd(source.code[at] === ";" ? at : next) };
  }
  return { start: nameEnd, end: nameEnd };
}

export function isInSignature(functions: NamedFunction[], offset: number): boolean {
  return offset < (lastStartingBy(functions, offset)?.bodyStart ?? 0);
}

export function isMethod(source: Source, { start }: NamedFunction): boolean {
  const [parent] = blocksAround(source, start);
  const isInObject = source.syntax === "javascript" && parent?.kind === "other";
  const isInClass = parent?.kind === "class" && !/\bmod /.test(parent.head);
  return isInObject || isInClass || source.code.startsWith("func (", start);
}

/** The expressions that a function returns; in Rust or after an arrow, that includes a lone expression. */
export function returnedBy(source: Source, { bodyStart, end }: NamedFunction): string[] {
  const body = source.codeOf({ start: bodyStart, end });
  const returns = [...body.matchAll(/\breturn\b([^;\n}]*)/g)].map(([, value = ""]) => value.trim());
  return returns.length > 0
    ? returns
    : [
        body
          .slice(body.lastIndexOf(";") + 1)
          .replaceAll("}", "")
          .trim(),
      ];
}
