import { functionAround } from "./blocks.ts";
import { contains, lastStartingBy, type Range, type Source } from "./source.ts";

const LITERAL =
  /"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'|`[^`]{0,500}`|(?<![\w$.])(?:\d[\w.]*|true|false|null|nil|none)\b/gi;

export function findLiterals(text: string): RegExpExecArray[] {
  return [...text.matchAll(LITERAL)];
}

/** Strings, numbers and truth values, each in one spelling. A sign is left out. */
export function literalsIn(text: string): string[] {
  return findLiterals(text).map(([literal]) => {
    if (/^["'`]/.test(literal)) return `"${literal.slice(1, -1)}"`;
    const number = Number.parseFloat(literal.replaceAll("_", ""));
    return Number.isNaN(number) || /^0[xob]/.test(literal) ? literal.toLowerCase() : String(number);
  });
}

export function withoutLiterals(text: string): string {
  return text.replace(LITERAL, "0");
}

export function isConstant(expression: string): boolean {
  return !/[a-z_$]/i.test(
    withoutLiterals(expression).replace(/\w{1,40}:|\b(?:vec!|(?:List|Set|Map)\.of|not|and|or)/g, ""),
  );
}

export function withoutFormatting(text: string): string {
  return text
    .replace(/[\s;]+/g, "")
    .replaceAll("'", '"')
    .replace(/,(?=[)\]}])/g, "");
}

interface Assignment extends Range {
  /** Undefined where the new value builds on the old one. */
  value: Range | undefined;
}

const ASSIGNMENT =
  /(?<![\w$.])(?<names>[\w$][\w$.]{0,60}(?:, [\w$]{1,40}){0,3})(?:: [\w<>[\]&| ]{1,40}?)? ?(?<operator>:?=(?![=>])|[-+*/|]=|\+\+|--)/;
const MAX_DEPTH = 3;
const MAX_LENGTH = 1000;

/** What a file's variables hold, as far as reading it from the top can tell. */
export class Variables {
  readonly #source: Source;
  readonly #assignments = new Map<string, Assignment[]>();

  constructor(source: Source) {
    this.#source = source;
    if (source.syntax === "plain") return;
    let chainEnd = 0;
    for (const { 0: text, index: start, groups = {} } of source.matchCode(ASSIGNMENT)) {
      const isArgument = source.code[source.openerAround(start) ?? -1] === "(";
      // In `a = b = c`, only the first is read, which keeps a long chain cheap.
      if (isArgument || (start < chainEnd && source.code[start - 2] === "=")) continue;
      const valueStart = source.trim({ start: start + text.length, end: start + text.length + 80 }).start;
      const end = source.statementEnd(valueStart);
      chainEnd = end;
      const values = /^:?=$/.test(groups.operator ?? "") ? source.split({ start: valueStart, end }, /,/) : [];
      for (const [position, name] of (groups.names ?? "").split(", ").entries()) {
        const known = this.#assignments.get(name) ?? [];
        known.push({ start, end, value: values[position] });
        this.#assignments.set(name, known);
      }
    }
  }

  /** The expression, with the values of its variables in their place. */
  resolve(expression: Range, depth = 0): string {
    const text = this.#source.textOf(expression);
    if (depth >= MAX_DEPTH || text.length > MAX_LENGTH) return text;
    const resolved = text.replace(/(?<![\w$.])[a-z_$][\w$]*(?:\.\w+)?/gi, (path, index: number) => {
      const offset = expression.start + index;
      if (this.#source.code[offset] !== path[0]) return path;
      for (const name of new Set([path, path.split(".")[0] ?? ""])) {
        const value = this.#valueAt(name, offset);
        if (value) return this.resolve(value, depth + 1) + path.slice(name.length);
      }
      return path;
    });
    return resolved.length > MAX_LENGTH ? text : resolved;
  }

  #valueAt(name: string, offset: number): Range | undefined {
    const source = this.#source;
    const all = this.#assignments.get(name) ?? [];
    const last = lastStartingBy(all, offset);
    const assignment = last && contains(last, offset) ? lastStartingBy(all, last.start - 1) : last;
    if (!assignment?.value) return undefined;
    const scope = functionAround(source, assignment.start);
    // What another function assigns may never have run, and a collection may have been filled since.
    if (scope ? !contains(scope, offset) : all.length > 1) return undefined;
    const value = source.codeOf(assignment.value);
    const isFunction = /=>|->|\b(?:function|func|lambda)\b|^\|/.test(value);
    const isFilled =
      /^(?:[[{]|vec!)/.test(value) && source.codeOf({ start: assignment.end, end: offset }).includes(name);
    return isFunction || isFilled ? undefined : assignment.value;
  }
}
