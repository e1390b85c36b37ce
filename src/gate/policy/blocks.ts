import type { Range, Source } from "./source.ts";

/** A construct around some code. Its range starts at its head. */
export interface Block extends Range {
  kind: "function" | "branch" | "loop" | "class" | "call" | "other";
  /** What introduces it, such as `if (ready)` or `def add(a, b):`. */
  head: string;
  bodyStart: number;
}

const MAX_DEPTH = 12;
const MAX_HEAD = 400;

/** Innermost first. A statement under a braceless `if`, an `&&` or an arrow is in a block too. */
export function blocksAround(source: Source, offset: number): Block[] {
  if (source.syntax === "python") return indentedBlocks(source, offset);
  const blocks: Block[] = [];
  for (let at: number | undefined = offset; at !== undefined && blocks.length < MAX_DEPTH; ) {
    const inline = at === offset || source.code[at] === "(" ? inlineBlock(source, at) : undefined;
    if (inline) blocks.push(inline);
    at = source.openerAround(at);
    if (at === undefined) break;
    const start = statementStart(source, at);
    const kind = source.code[at] === "{" ? kindOf(source, source.code.slice(start, at).trim()) : "call";
    const head = source.text.slice(start, at).trim();
    blocks.push({ kind, head, start, bodyStart: at + 1, end: source.bracketEnd(at) ?? at + 1 });
  }
  return blocks;
}

export function functionAround(source: Source, offset: number): Block | undefined {
  return blocksAround(source, offset).find(({ kind }) => kind === "function");
}

/** The blocks between `offset` and the function that it is in. */
export function blocksInFunction(source: Source, offset: number): Block[] {
  const blocks = blocksAround(source, offset);
  const edge = blocks.findIndex(({ kind }) => kind === "function");
  return edge < 0 ? blocks : blocks.slice(0, edge);
}

function statementStart(source: Source, offset: number): number {
  const { code, syntax } = source;
  let at = offset;
  for (let steps = 0; at > 0 && steps < MAX_HEAD; steps++) {
    const previous = code.charAt(at - 1);
    // Go puts statements and composite literals in the head of an `if` or a `for`.
    const isInGoHead = syntax === "go" && !/^\s*else\b/.test(code.slice(at, at + 10));
    if (")]".includes(previous) || (previous === "}" && isInGoHead))
      at = source.openerAround(at - 1) ?? at - 1;
    else if ("([{}".includes(previous) || (previous === ";" && !isInGoHead)) break;
    else if (previous === "\n" && !continuesLine(source, at)) break;
    else at--;
  }
  return source.trim({ start: at, end: offset }).start;
}

function continuesLine(source: Source, lineStart: number): boolean {
  const above = source.code
    .slice(Math.max(source.lineAt(lineStart - 1).start, lineStart - 200), lineStart)
    .trim();
  const isBracelessHead = /^(?:(?:else )?if|for|while) ?\(/.test(above) && above.endsWith(")");
  return (
    isBracelessHead ||
    /(?:&&|\|\||=>?)$/.test(above) ||
    /^[ \t]*(?:\.\w|&&|\|\||\{[ \t]*\n|throws\b)/.test(source.code.slice(lineStart, lineStart + 80))
  );
}

function inlineBlock(source: Source, offset: number): Block | undefined {
  const start = statementStart(source, offset);
  const lead = source.codeOf({ start, end: offset }).trim();
  const block = (kind: Block["kind"]): Block => {
    const head = source.textOf({ start, end: offset }).trim();
    return { kind, head, start, bodyStart: offset, end: source.statementEnd(offset) };
  };
  if (source.syntax === "go" || source.syntax === "rust")
    return lead.endsWith("|") ? block("function") : undefined;
  if (/(?:=>|->)(?: await)?[\s\w.]{0,40}$/.test(lead)) return block("function");
  if (/^(?:if ?\(|else\b)|(?:&&|\|\||\?)$/.test(lead)) return block("branch");
  return /^(?:for|while) ?\(/.test(lead) ? block("loop") : undefined;
}

function kindOf({ syntax }: Source, head: string): Block["kind"] {
  if (/^(?:else|if|switch|match|case)\b|= (?:if|match) /.test(head)) return "branch";
  if (/^(?:for|while|do|loop)\b/.test(head)) return "loop";
  if (/^(?:try|catch|finally|synchronized)\b/.test(head)) return "other";
  if (head.endsWith("=>")) return syntax === "rust" ? "branch" : "function";
  if (/\b(?:function|func|fn)\b|->$|\|$/.test(head)) return "function";
  if (/\b(?:class|impl|mod|interface|enum|trait|record|new) /.test(head)) return "class";
  const hasMethods = syntax === "javascript" || syntax === "java";
  return hasMethods && /\)(?::[^()]{1,80}|\s+throws [\w., ]{1,120})?$/.test(head) ? "function" : "other";
}

const INDENTED_KINDS: [RegExp, Block["kind"]][] = [
  [/^(?:async )?def |\blambda\b[^:]{0,80}:$/, "function"],
  [/^(?:if|elif|else|case)\b/, "branch"],
  [/^(?:async )?(?:for|while)\b/, "loop"],
  [/^class /, "class"],
];

function indentedBlocks(source: Source, offset: number): Block[] {
  const blocks: Block[] = [];
  const own = source.lineAt(offset);
  for (let line: typeof own.parent = own; line && blocks.length < MAX_DEPTH; line = line.parent) {
    const start = line.start + Math.max(0, line.indent);
    const bodyStart = line === own ? offset : source.statementEnd(start);
    const head = source.text.slice(start, Math.min(bodyStart, start + MAX_HEAD)).trim();
    if (line === own && !head.endsWith(":")) continue;
    const kind = INDENTED_KINDS.find(([shape]) => shape.test(head))?.[1] ?? "other";
    blocks.push({ kind, head, start, bodyStart, end: line.blockEnd });
  }
  return blocks;
}
