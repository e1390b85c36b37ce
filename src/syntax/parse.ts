import type { TreeCursor } from "web-tree-sitter";
import { memoize, once } from "../core/memo.ts";
import { Node } from "./node.ts";

export const MAX_PARSED_CHARS = 1_000_000;
const MAX_DEPTH = 400;
/** Far more than the longest file needs. Some nonsense takes the parser minutes, in steps that it does not count. */
const MAX_MILLISECONDS = 15_000;

/** One of `js`, `py`, `go`, `rs` and `java`, if there is a grammar for the file. */
export function languageOf(path: string): string | undefined {
  return /\.[cm]?[jt]sx?$/.test(path) ? "js" : /\.(py|go|rs|java)$/.exec(path)?.[1];
}

const bytesOf = async (name: string) => (await import("./grammars.ts")).grammars[name]?.() ?? "";
const library = once(async () => {
  const treeSitter = await import("web-tree-sitter");
  await treeSitter.Parser.init({ wasmBinary: await bytesOf("parser") });
  return treeSitter;
});
const parserFor = memoize(async (language: string) => {
  const { Parser, Language } = await library();
  return new Parser().setLanguage(await Language.load(await bytesOf(language)));
});

/** Undefined without a grammar, and for text that is too long or too deep. Broken syntax gives `ERROR` nodes. */
export async function parse(path: string, text: string): Promise<Node | undefined> {
  const language = languageOf(path);
  if (!language || text.length > MAX_PARSED_CHARS) return undefined;
  const parser = await parserFor(language);
  // A macro's arguments are bare tokens to the grammar, so Rust's assertions are shown to it as calls.
  const shown = language === "rs" ? text.replace(/(?<=assert(?:_eq|_ne)?)!(?=\()/g, "_") : text;
  const deadline = performance.now() + MAX_MILLISECONDS;
  parser.reset();
  const tree = parser.parse(shown, null, { progressCallback: () => performance.now() > deadline });
  const cursor = tree?.walk();
  const root = cursor && copyTree(cursor, language, text);
  cursor?.delete();
  tree?.delete();
  return root;
}

function copyTree(cursor: TreeCursor, language: string, source: string): Node | undefined {
  let [line, counted, isTooDeep] = [1, 0, false];
  function copy(depth: number): Node {
    const [start, end] = depth > 0 ? [cursor.startIndex, cursor.endIndex] : [0, source.length];
    for (; counted < start; counted++) if (source[counted] === "\n") line++;
    const { nodeType: type, currentFieldName: role, nodeIsNamed: named } = cursor;
    const own = { language, type, role, named, start, end, line, text: source.slice(start, end) };
    isTooDeep ||= depth > MAX_DEPTH;
    if (isTooDeep || !cursor.gotoFirstChild()) return new Node(own, []);
    const children = [copy(depth + 1)];
    while (cursor.gotoNextSibling()) children.push(copy(depth + 1));
    cursor.gotoParent();
    return new Node(own, language === "rs" ? withAttributes(children, source) : children);
  }
  const root = copy(0);
  return isTooDeep ? undefined : root;
}

/** Rust's attributes and doc comments stand beside their item. This joins them, as Python's decorators are. */
function withAttributes(siblings: Node[], source: string): Node[] {
  const run: Node[] = [];
  const joined = siblings.flatMap((node) => {
    const leads = node.type === "attribute_item" || node.text.startsWith("///");
    if (leads || run.length > 0) run.push(node);
    if (!run[0] || leads || node.is("comment")) return run[0] ? [] : [node];
    const text = source.slice(run[0].start, node.end);
    return [new Node({ ...run[0], type: "decorated_definition", end: node.end, text }, run.splice(0))];
  });
  return [...joined, ...run];
}
