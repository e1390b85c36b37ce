import { shortHash } from "../core/text.ts";

/** What the grammars call the same things. */
const KINDS = {
  comment: /comment$/,
  name: /identifier(?:_pattern)?$/,
  string: /^(?:\w+_)?string(?:_literal)?$|^(?:char|character|rune)_literal$/,
  number: /^(?:number|integer|float)$|(?:int|integer|float)_literal$/,
  call: /^(?:call|(?:call|new|object_creation)_expression|\w+_invocation)$/,
  pair: /^(?:pair|keyed_element|keyword_argument|field_initializer)$/,
  list: /^(?:array|object|list|tuple|set|dictionary|literal_value|token_tree|(?:array|tuple)_expression|\w*array_initializer|field_initializer_list)$/,
  block: /^(?:program|module|source_file|(?:statement|declaration)_list|\w*block|\w+_body)$/,
  function:
    /^(?:function|method)_(?:decl|def|item|expr)|^(?:arrow_function|func_literal|lambda|closure_expr)/,
  binding: /^(?:variable_declarator|assignment|(?:short_var|let)_declaration|(?:var|const)_spec|const_item)$/,
  wrapper: /^(?:parenthesized_expression|literal_element|expression_list)$/,
};
/** Comments that a tool obeys. */
const DIRECTIVE =
  /^#!|^\/\/(?:[/!]|\w+:)|\+build|[\s*/]@[a-z]|\b(?:type|pragma|coding|mypy|ruff|pylint|pyright|flake8|fmt|isort):|no(?:qa|lint|sec)|eslint|[- ](?:ignore|disable)\b|^\/\* *global/i;

/** A kind, a pattern of the grammar's own types, or any test. */
type Match = keyof typeof KINDS | RegExp | ((node: Node) => unknown);
type Own = Pick<Node, "language" | "type" | "role" | "named" | "start" | "end" | "line" | "text">;

/** A copy of the parser's node, which nobody has to free. */
export class Node {
  declare readonly language: string;
  declare readonly type: string;
  /** What it is to its parent, such as `name` or `body`. */
  declare readonly role: string | null;
  /** False for keywords and punctuation. */
  declare readonly named: boolean;
  declare readonly start: number;
  declare readonly end: number;
  declare readonly line: number;
  declare readonly text: string;
  readonly children: Node[];
  parent: Node | undefined;
  #parts: Node[] | undefined;
  #items: Node[] | undefined;
  #meaning: string | undefined;
  #words: Map<string, Node[]> | undefined;

  constructor(own: Own, children: Node[]) {
    Object.assign(this, own);
    this.children = children;
    for (const child of children) child.parent = this;
  }

  is(match: Match): boolean {
    if (typeof match === "function") return Boolean(match(this));
    return this.named && (typeof match === "string" ? KINDS[match] : match).test(this.type);
  }

  /** This node and those below it that match, in the order of the text. */
  find(match: Match, found: Node[] = []): Node[] {
    if (this.is(match)) found.push(this);
    for (const child of this.children) child.find(match, found);
    return found;
  }

  /** This node or its nearest ancestor that matches. */
  closest(match: Match): Node | undefined {
    return this.is(match) ? this : this.parent?.closest(match);
  }

  field(...roles: string[]): Node | undefined {
    return this.children.find(({ role }) => roles.includes(role ?? ""));
  }

  get root(): Node {
    return this.parent?.root ?? this;
  }

  at(offset: number): Node {
    return this.children.find(({ start, end }) => start <= offset && offset < end)?.at(offset) ?? this;
  }

  /** Every name and string in the file that is spelt so. */
  mentions(word: string | undefined): Node[] {
    if (this.parent) return this.root.mentions(word);
    this.#words ??= Map.groupBy([...this.find("name"), ...this.find("string")], (it) => it.value ?? it.text);
    return (word && this.#words.get(word)) || [];
  }

  /** The children that carry meaning, out of their parentheses. */
  get parts(): Node[] {
    const unwrapped = (it: Node) => (it.is("wrapper") && it.parts.length === 1 && it.parts[0]) || it;
    const isAtom = () => this.is("string") || this.is(/comment|regex|jsx_text|ERROR/);
    this.#parts ??= isAtom() ? [] : this.children.filter((it, at) => !isLayout(it, at)).map(unwrapped);
    return this.#parts;
  }

  get items(): Node[] {
    this.#items ??= this.parts.filter((part) => part.named && !part.is("comment"));
    return this.#items;
  }

  /** The node that has this one among its parts, or among its arguments. */
  get holder(): Node | undefined {
    const isWrapper = (it: Node) => it.role === "arguments" || (it.is("wrapper") && it.parts.length < 2);
    return this.parent?.closest((it) => !isWrapper(it));
  }

  /** Equal for two nodes that differ only in layout, prose comments, quotes and redundant punctuation. */
  get meaning(): string {
    this.#meaning ??= meaningOf(this);
    return this.#meaning;
  }

  /** Of a number, a truth value, a null or a string with no code in it: the same in every language. */
  get value(): string | undefined {
    const { text, children } = this;
    if (this.is("string") && !children.some((it) => it.is(/interpolation|substitution/)))
      return text.replace(/^\w*#*(?:"""|["'`])|(?:"""|["'`])#{0,9}$/g, "");
    if (this.is("number") || (this.is(/^unary/) && text[0] === "-" && children[1]?.is("number")))
      return String(Number(text.replace(/_|(?<!x.{0,20})(?:[iuf]\d+|[LlFfn])$/g, "")));
    return this.is(/^(?:true|false|null|none|nil|undefined|boolean_lit)/) ? text.toLowerCase() : undefined;
  }

  get scalars(): Node[] {
    return this.value === undefined ? this.parts.flatMap((part) => part.scalars) : [this];
  }

  /** What a call calls, without any arguments: `expect().not.toBe`. Empty for other nodes. */
  get callee(): string {
    return this.is("call") ? chainOf(this).replace(/\(\)$/, "") : "";
  }

  get args(): Node[] {
    const parts = this.is("call") ? this.parts : [];
    return parts.find((it) => it.role === "arguments" || it.is(/^token_tree$/))?.items ?? [];
  }

  /** The name that a definition or a binding gives. */
  get name(): string | undefined {
    if (this.type === "decorated_definition") return this.children.at(-1)?.name;
    if (this.type === "arrow_function") return this.parent?.name;
    return this.is("call") ? undefined : this.field("name", "left", "pattern")?.text;
  }

  get isDocstring(): boolean {
    const isStatement = this.language === "py" && this.type === "expression_statement";
    return isStatement && this.children.every((it) => it.is("string") && it.value !== undefined);
  }
}

/** Computes once for each node. */
export function perNode<T>(compute: (node: Node) => T): (node: Node) => T {
  const known = new WeakMap<Node, T>();
  return (node) => (known.has(node) ? known : known.set(node, compute(node))).get(node) as T;
}

function isLayout(node: Node, index: number): boolean {
  const { type, text, parent } = node;
  const [previous, next] = [parent?.children[index - 1]?.type, parent?.children[index + 1]?.type];
  // A Go example's comments are its expected output.
  if (node.is("comment"))
    return !DIRECTIVE.test(text) && !/^Example/.test(`${node.closest("function")?.name}`);
  if (node.isDocstring) return !text.includes(">>>");
  if (parent?.type === "token_tree") return type === "," && index === parent.children.length - 2;
  if (type === ";") return next === undefined || parent?.is("block") === true;
  // In JavaScript, `[, a]` has a hole. In Python, `a[1,]` looks up a tuple.
  if (type === ",") return previous !== "[" && previous !== "," && parent?.type !== "subscript";
  return /^(?:[()\n]|line_continuation)$/.test(type);
}

function meaningOf({ type, text, parts }: Node): string {
  // An arrow function's only parameter needs no parentheses.
  if (type === "formal_parameters" && /^\(\w+\)$/.test(text)) return `identifier ${text.slice(1, -1)}`;
  const [, prefix, , body] = (/^string$/.test(type) && /^([fb]?)("""|'''|"|')(.*)\2$/s.exec(text)) || [];
  const unescaped = body?.replace(/\\(.)/gs, (all, it) => (/["']/.test(it) ? it : all));
  if (parts.length === 0) return `${type} ${body === undefined ? text.trimEnd() : `${prefix}"${unescaped}`}`;
  return shortHash(JSON.stringify([type.replace("expression_list", "tuple"), parts.map((it) => it.meaning)]));
}

function chainOf(node: Node): string {
  if (node.role === "arguments" || node.is(/^token_tree$/) || node.is("function")) return "()";
  return node.parts.length > 0 ? node.parts.map(chainOf).join("") : node.text.slice(0, 100);
}
