import type { FileChange } from "../../core/change.ts";
import type { Node } from "../../syntax/node.ts";
import { MAX_PARSED_CHARS, parse } from "../../syntax/parse.ts";

/** One side of a change. `code` is the text with its comments blanked, and empty if that is too long to read. */
export type Side = { path: string; text: string; code: string; tree: Node | undefined };
export type File = { path: string; change: FileChange; before: Side; after: Side };
export type Splice = { start: number; end: number; text: string };
/** A plain form that counts outside of comments: where `when` holds, or else outside of strings. */
export type Sign = [does: string, shape: RegExp, when?: (node: Node | undefined, file: File) => unknown];

export async function sideOf(path: string, source: string | null): Promise<Side> {
  const [text, tree] = [source ?? "", await parse(path, source ?? "")];
  const prose = tree?.find((it) => it.is(/^(?:line_|block_)?comment$/) || it.isDocstring) ?? [];
  const blanks = prose.map((it) => ({ ...it, text: it.text.replace(/[^\r\n]/g, " ") }));
  return { path, text, tree, code: text.length > MAX_PARSED_CHARS ? "" : spliced(text, blanks) };
}

/** `does` never quotes the patch. The patch chooses its paths, which could break or reverse the line. */
export function say(path: string, line: number, does: string): string {
  return `${path.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "?").slice(0, 200)}:${line} ${does}.`;
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

export function firstChange({ before, after }: File): number {
  const old = before.text.split("\n");
  return after.text.split("\n").findIndex((line, at) => line !== old[at]) + 1 || 1;
}

export function spliced(text: string, splices: Splice[]): string {
  let [result, at] = ["", 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, splice.start) + splice.text;
    at = Math.max(at, splice.end);
  }
  return result + text.slice(at);
}

/** Those of `after` that are left once each of `before` has cancelled one with its key. */
export function surplus<T>(before: T[], after: T[], key: (item: T) => unknown = String): T[] {
  const spare = Map.groupBy(before, key);
  return after.filter((item) => spare.get(key(item))?.pop() === undefined);
}

export const isUnquoted = (node: Node | undefined): boolean =>
  !node?.parent?.is(/string$|string_literal|regex/) || /^["']$/.test(node.text);

/** Where the patch adds signs. One that it only moves, even to another file, is not added. */
export function findSigns(files: File[], signs: Sign[]): string[] {
  return signs.flatMap(([does, shape, when = isUnquoted]) => {
    const matchesIn = (file: File, { code, tree, path }: Side) => {
      const all = [...code.matchAll(new RegExp(shape, `${shape.flags}gm`)).take(5000)];
      const found = all.filter(({ index }) => when(tree?.at(index), file));
      return found.map(({ 0: text, index }) => ({ path, code, index, text: text.replace(/[\s"']/g, "") }));
    };
    const before = files.flatMap((file) => matchesIn(file, file.before));
    const after = files.flatMap((file) => matchesIn(file, file.after));
    const place = (it: (typeof after)[number]) => it.code.slice(it.index, it.index + 80);
    const added = surplus(surplus(after, before, place), surplus(before, after, place), (it) => it.text);
    return added.slice(0, 20).map(({ path, code, index }) => say(path, lineAt(code, index), does));
  });
}
