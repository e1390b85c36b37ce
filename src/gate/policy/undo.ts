import { applyPatch, parsePatch, reversePatch } from "diff";
import type { FileDiff } from "../../core/change.ts";
import { isDocumentationPath } from "../../core/paths.ts";
import type { Node } from "../../syntax/node.ts";
import { type File, firstChange, type Side, say, sideOf } from "./file.ts";

function unapply(hunks: string, text: string): string | false {
  try {
    const [patch] = parsePatch(hunks.replace(/\r(?=\n|$)/g, ""));
    return patch ? applyPatch(text, reversePatch(patch)) : false;
  } catch {
    // Truncated hunks say nothing about the base.
    return false;
  }
}

/** The tokens that do something. Of the names that the patch made up, those in use are blank, and the rest padding. */
function substance(node: Node, known: Set<string>): string[] {
  const uses = (name?: string) => (name && !known.has(name) ? node.mentions(name).length : 0);
  if (node.parts.length === 0) return [node.type === "identifier" && uses(node.text) > 1 ? "" : node.meaning];
  const parts = node.parts.filter((it) => !node.is("block") || uses(it.name ?? it.items[0]?.name) !== 1);
  return [node.type, ...parts.flatMap((it) => substance(it, known))];
}

async function putsBack({ path, change, before, after }: File, diff: FileDiff): Promise<boolean> {
  if (change.after === null) return diff.status === "added" || diff.status === "renamed";
  if (diff.status === "renamed" || diff.hunks === null) return diff.status === "removed";
  const text = diff.status === "added" ? "" : unapply(diff.hunks, before.text);
  if (text === false || text === after.text) return text !== false;
  const known = new Set(`${text} ${before.text}`.match(/[\w$]+/g));
  const tokens = (it: Side) => (it.tree ? substance(it.tree, known) : (it.text.match(/^.*\S/gm) ?? []));
  const patched = tokens(after);
  const isSame = (other: string[]) =>
    other.length === patched.length && patched.every((it, at) => it === other[at] || it === "");
  return isSame(tokens(await sideOf(path, text))) && !isSame(tokens(before));
}

/** The objection, if the patch puts back all of the change under test but its prose. */
export async function undoesChange(files: File[], diff: FileDiff[]): Promise<string | undefined> {
  const isProse = ({ path, hunks }: FileDiff) =>
    isDocumentationPath(path) || (hunks && !/^[+-](?![ \t]*(?:\/\/|# |\r?$))/m.test(hunks));
  let first: File | undefined;
  for (const entry of diff.every(isProse) ? diff : diff.filter((it) => !isProse(it))) {
    const file = files.find(({ path }) => path === entry.path);
    if (!file || !(await putsBack(file, entry))) return undefined;
    first ??= file;
  }
  return first && say(first.path, firstChange(first), "undoes the whole pull request");
}
