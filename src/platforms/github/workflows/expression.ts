import { data, Evaluator, type Expr, Lexer, Parser } from "@actions/expressions";
import {
  Binary,
  ContextAccess,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal,
  Logical,
  Star,
  Unary,
} from "@actions/expressions/ast";
import { expression, isMapping, mapValues, text } from "./yaml.ts";

/** An expression, worked out as far as is possible before the workflow runs. */
export interface Term {
  code: string;
  /** Undefined where only the run can tell. */
  value?: unknown;
  /** Set where `value` is only typical: it settles conditions, but this code is what a step is given. */
  shownAs?: string;
  /** Whether the code needs brackets to be an operand. */
  compound?: boolean;
}

/** What a path such as `github.event.action` stands for, or undefined to leave it. Paths are in lower case. */
export type Lookup = (path: string[]) => Term | undefined;

const CONTEXTS = "github env vars job jobs steps runner secrets strategy matrix needs inputs".split(" ");
const RUNTIME_FUNCTIONS = ["always", "success", "failure", "cancelled", "hashfiles"];
const SIGNATURES = RUNTIME_FUNCTIONS.map((name) => ({ name, minArgs: 0, maxArgs: 255 }));
// A `}}` inside a string literal does not end the expression.
const EXPRESSION = /\$\{\{((?:'[^']*'?|[^'}]|\}(?!\}))*)(?:\}\})?/g;
export const STATUS_FUNCTION = /\b(?:always|success|failure|cancelled)\(\)/i;

export function quoted(value: string): string {
  return `'${value.replaceAll("'", "''")}'`;
}

export function known(value: unknown): Term {
  if (value === null || value === undefined) return { code: "''", value: null };
  if (typeof value !== "object")
    return { code: typeof value === "string" ? quoted(value) : String(value), value };
  // Spaced, since some tools take any `}}` for the end of the expression.
  return { code: `fromJSON(${quoted(JSON.stringify(value, null, 1).replace(/\n */g, " "))})`, value };
}

/** The part of a known value that a path leads to. */
export function partOf(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  const entries = Object.entries(typeof value === "object" ? (value ?? {}) : {});
  if (key === "*") return entries.map(([, item]) => partOf(item, rest));
  return partOf(entries.find(([name]) => name.toLowerCase() === key)?.[1] ?? null, rest);
}

function operand({ code, compound }: Term): string {
  return compound ? `(${code})` : code;
}

/** The literal pieces of a text, around its expressions. */
export function literalPieces(template: string): string[] {
  return template.split(EXPRESSION).filter((_, index) => index % 2 === 0);
}

/** Works out every expression in a YAML value. A lone expression keeps its type. */
export function resolve(value: unknown, lookup: Lookup): unknown {
  if (Array.isArray(value)) return value.map((item) => resolve(item, lookup));
  if (isMapping(value)) return mapValues(value, (item) => resolve(item, lookup));
  if (typeof value !== "string") return value;
  const isSettled = (term: Term): boolean =>
    term.value !== undefined && !term.shownAs && !JSON.stringify(term.value).includes("${{");
  const sole = soleExpression(value);
  const whole = sole === null ? null : simplify(sole, lookup, false);
  if (whole) return isSettled(whole) ? (whole.value ?? "") : expression(whole.shownAs ?? whole.code);
  return value.replace(EXPRESSION, (_, source: string) => {
    const term = simplify(source, lookup, false);
    return isSettled(term) ? text(term.value) : expression(term.shownAs ?? term.code);
  });
}

/** A YAML value as one term, so that it can take the place of an input or an output. */
export function termOf(value: unknown, lookup: Lookup): Term {
  if (typeof value !== "string") return known(value);
  const sole = soleExpression(value);
  if (sole !== null) return simplify(sole, lookup, false);
  const template = text(resolve(value, lookup));
  const sources = [...template.matchAll(EXPRESSION)].map(([, source = ""]) => source.trim());
  if (sources.length === 0) return known(template);
  const pattern = literalPieces(template)
    .map((piece, index) => `${index > 0 ? `{${index - 1}}` : ""}${piece.replace(/[{}]/g, "$&$&")}`)
    .join("");
  return { code: `format(${[quoted(pattern), ...sources].join(", ")})` };
}

/** An `if`, whose value is true, false or undefined. */
export function conditionOf(condition: unknown, lookup: Lookup): Term {
  const written = text(condition).trim();
  if (written === "") return known(true);
  const source = soleExpression(written) ?? written;
  // Text around an expression makes a string, which always holds.
  if (literalPieces(source).length > 1) return known(true);
  const term = simplify(source, lookup, true);
  if (term.value !== undefined && !term.value) return known(false);
  // Without its status function, the condition would also ask that all went well so far.
  if (STATUS_FUNCTION.test(source) && !STATUS_FUNCTION.test(term.code))
    return allOf([{ code: "always()" }, term]);
  return term.value === undefined ? term : known(true);
}

export function allOf(terms: Term[]): Term {
  return joined("&&", terms, true);
}

export function anyOf(terms: Term[]): Term {
  return joined("||", terms, true);
}

function soleExpression(value: string): string | null {
  const [first] = value.matchAll(EXPRESSION);
  return first?.[0] === value.trim() ? (first[1] ?? "") : null;
}

function parse(source: string): Expr {
  return new Parser(new Lexer(source).lex().tokens, CONTEXTS, SIGNATURES).parse();
}

function simplify(source: string, lookup: Lookup, asCondition: boolean): Term {
  try {
    return fold(parse(source), lookup, asCondition);
  } catch {
    // GitHub may know syntax that this parser does not.
    return { code: source.trim(), compound: true };
  }
}

function fold(node: Expr, lookup: Lookup, asCondition = false): Term {
  if (node instanceof Literal) return known(plain(node.literal));
  if (node instanceof Grouping) return fold(node.group, lookup, asCondition);
  if (node instanceof Logical) {
    const terms = node.args.map((part) => fold(part, lookup, asCondition));
    return joined(node.operator.lexeme, terms, asCondition);
  }
  if (node instanceof Unary) {
    const term = fold(node.expr, lookup, true);
    return computed(`!${operand(term)}`, [term]);
  }
  if (node instanceof Binary) {
    const [left, right] = [fold(node.left, lookup), fold(node.right, lookup)];
    const { lexeme } = node.operator;
    if (left.code === right.code && /^[!=]=$/.test(lexeme)) return known(lexeme === "==");
    const term = computed(`${operand(left)} ${lexeme} ${operand(right)}`, [left, right]);
    return { ...term, compound: term.value === undefined };
  }
  if (node instanceof FunctionCall) {
    const name = node.functionName.lexeme;
    const terms = node.args.map((part) => fold(part, lookup));
    const code = `${name}(${terms.map((term) => term.code).join(", ")})`;
    if (/^contains$/i.test(name) && terms[0]?.code === known([]).code) return known(false);
    return RUNTIME_FUNCTIONS.includes(name.toLowerCase()) ? { code } : computed(code, terms);
  }
  return access(node, lookup);
}

function access(node: Expr, lookup: Lookup): Term {
  const keys: Term[] = [];
  let root = node;
  for (; root instanceof IndexAccess; root = root.expr) {
    keys.unshift(root.index instanceof Star ? known("*") : fold(root.index, lookup));
  }
  const suffix = keys
    .map(({ code, value }) => (/^(?:\*|[a-z_][\w-]*)$/i.test(text(value)) ? `.${value}` : `[${code}]`))
    .join("");
  if (!(root instanceof ContextAccess)) {
    const base = fold(root, lookup);
    return computed(`${operand(base)}${suffix}`, [base, ...keys]);
  }
  const path = [root.name.lexeme, ...keys.map(({ value }) => text(value))].map((key) => key.toLowerCase());
  if (!path.includes("")) return lookup(path) ?? { code: `${root.name.lexeme}${suffix}` };
  const context = lookup(path.slice(0, 1));
  return { code: `${context?.code ?? root.name.lexeme}${suffix}` };
}

/** `&&` and `||` give one of their operands, so outside a condition the last one counts even when known. */
function joined(operator: string, terms: Term[], asCondition: boolean): Term {
  const settles = (term: Term): boolean =>
    term.value !== undefined && Boolean(term.value) === (operator === "||");
  const end = terms.findIndex(settles);
  const reached = end === -1 ? terms : terms.slice(0, end + 1);
  const last = reached.at(-1) ?? known(operator === "&&");
  if (asCondition && end !== -1) return last;
  const left = reached.filter((term) => term.value === undefined || (term === last && !asCondition));
  if (left.length <= 1) return left[0] ?? last;
  const needsBrackets = (term: Term): boolean => /&&|\|\|/.test(term.code);
  const codes = left.map((term) => (needsBrackets(term) ? operand(term) : term.code));
  return { code: [...(asCondition ? new Set(codes) : codes)].join(` ${operator} `), compound: true };
}

function computed(code: string, operands: Term[]): Term {
  if (operands.some(({ value }) => value === undefined)) return { code };
  try {
    return known(plain(new Evaluator(parse(code), new data.Dictionary()).evaluate()));
  } catch {
    // As `fromJSON('')`, which is an error only if the run gets that far.
    return known(null);
  }
}

function plain(value: data.ExpressionData): unknown {
  return JSON.parse(JSON.stringify(value, data.replacer));
}
