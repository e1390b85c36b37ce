import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { truthy } from "@actions/expressions/result";

/** The named values of an expression: `github`, `inputs`, `matrix` and so on. */
export type Contexts = Record<string, unknown>;

export interface Progress {
  success: boolean;
  failure: boolean;
  cancelled: boolean;
}

const EXPRESSION = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;

function evaluate(source: string, contexts: Contexts, progress?: Progress): data.ExpressionData {
  const functions = Object.entries(progress ? { ...progress, always: true } : {}).map(([name, value]) => ({
    name,
    minArgs: 0,
    maxArgs: 0,
    call: () => new data.BooleanData(value),
  }));
  const tree = new Parser(new Lexer(source).lex().tokens, Object.keys(contexts), functions).parse();
  const values: data.Dictionary = JSON.parse(JSON.stringify(contexts), data.reviver);
  return new Evaluator(tree, values, new Map(functions.map((entry) => [entry.name, entry]))).evaluate();
}

/** The source of a text that is one `${{ }}` and nothing else. */
function soleExpression(text: string): string | undefined {
  const [first] = text.matchAll(EXPRESSION);
  return first?.[0] === text.trim() ? first[1] : undefined;
}

export function interpolate(text: string, contexts: Contexts): string {
  return text.replace(EXPRESSION, (_, source: string) => evaluate(source, contexts).coerceString());
}

export function interpolateAll(values: Record<string, string>, contexts: Contexts): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, text]) => [name, interpolate(text, contexts)]),
  );
}

/** Like `interpolate`, but a lone expression keeps its type, as `${{ fromJSON(...) }}` in a matrix must. */
export function typedValue(value: unknown, contexts: Contexts): unknown {
  if (typeof value !== "string") return value;
  const source = soleExpression(value);
  return source
    ? JSON.parse(JSON.stringify(evaluate(source, contexts), data.replacer))
    : interpolate(value, contexts);
}

/** An `if:` that names no status function holds only while all is well. */
export function holds(condition: string | undefined, contexts: Contexts, progress: Progress): boolean {
  if (condition === undefined) return progress.success;
  const source = soleExpression(condition) ?? condition;
  const namesStatus = /\b(success|failure|cancelled|always)\s*\(/i.test(source);
  return (namesStatus || progress.success) && truthy(evaluate(source, contexts, progress));
}
