import type { Syntax } from "./file-kinds.ts";

/** Three views of one text. Blanked parts become spaces, so an offset means the same in each. */
export interface Views {
  /** Comments and the insides of strings are blank. */
  code: string;
  /** Comments are blank. */
  text: string;
  /** Everything but comments is blank. */
  comments: string;
}

interface Span {
  kind: "comment" | "string";
  start: number;
  end: number;
}

// Every token may end at the end of its line or file. None can fail after a long scan, so lexing is linear.
const LINE_COMMENT = "//.*";
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const SLASH_COMMENT = `(?<comment>${LINE_COMMENT}|${BLOCK_COMMENT})`;
const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?`;
const TRIPLE_QUOTED = String.raw`"""(?:\\[^]?|[^\\])*?(?:"""|$)|'''(?:\\[^]?|[^\\])*?(?:'''|$)`;
const REGEX_LITERAL = String.raw`/(?<=(?:[(,=:[!&|?;]|=>|\breturn)\s{0,40}/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]?|[^/\\[\n])*/?`;
const RUST_STRING = String.raw`\b[bc]?r(?<hashes>#{0,9})"[^]*?(?:"\k<hashes>|$)|"(?:\\[^]|[^"\\])*"?|'(?:\\.|[^'\\])'`;

const TOKENS: Record<Exclude<Syntax, "plain">, string> = {
  javascript: `${SLASH_COMMENT}|${QUOTED}|${REGEX_LITERAL}|(?<mark>[\`{}])`,
  json: `${SLASH_COMMENT}|${QUOTED}`,
  python: `(?<comment>#.*)|${TRIPLE_QUOTED}|${QUOTED}`,
  go: `${SLASH_COMMENT}|${QUOTED}|\`[^\`]*\`?`,
  rust: `${SLASH_COMMENT}|${RUST_STRING}`,
  java: `${SLASH_COMMENT}|${TRIPLE_QUOTED}|${QUOTED}`,
  xml: "(?<comment><!--[^]*?(?:-->|$))",
  hash: String.raw`(?<comment>(?<!\S)#.*)|${QUOTED}`,
};
const TEMPLATE_TEXT = /(?:\\[\s\S]?|\$(?!\{)|[^`\\$])*/y;

export function mask(source: string, syntax: Syntax): Views {
  const views: Views = { code: "", text: "", comments: "" };
  let copied = 0;
  const copy = (end: number, kind: Span["kind"] | "code"): void => {
    const part = source.slice(copied, end);
    const blank = part.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
    views.code += kind === "code" ? part : blank;
    views.text += kind === "comment" ? blank : part;
    views.comments += kind === "comment" ? part : blank;
    copied = end;
  };
  for (const span of syntax === "plain" ? [] : findSpans(source, TOKENS[syntax])) {
    copy(span.start, "code");
    copy(span.end, span.kind);
  }
  copy(source.length, "code");
  return views;
}

function* findSpans(source: string, grammar: string): Generator<Span> {
  const tokens = new RegExp(grammar, "g");
  // The `${...}` parts of a template literal are code, so a closing brace may resume a string.
  const openBraces: ("block" | "template")[] = [];
  for (let token = tokens.exec(source); token; token = tokens.exec(source)) {
    const { comment, mark } = token.groups ?? {};
    const end = tokens.lastIndex;
    if (comment) yield { kind: "comment", start: token.index, end };
    else if (!mark) yield { kind: "string", start: token.index + 1, end: Math.max(token.index + 1, end - 1) };
    else if (mark === "{") openBraces.push("block");
    else if (mark === "`" || openBraces.pop() === "template") {
      TEMPLATE_TEXT.lastIndex = end;
      const textEnd = end + (TEMPLATE_TEXT.exec(source)?.[0].length ?? 0);
      yield { kind: "string", start: end, end: textEnd };
      const interpolates = source.startsWith("${", textEnd);
      if (interpolates) openBraces.push("template");
      tokens.lastIndex = textEnd + (interpolates ? 2 : 1);
    }
  }
}
