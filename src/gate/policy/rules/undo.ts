import { applyPatch, parsePatch, reversePatch } from "diff";
import type { FileDiff } from "../../../core/change.ts";
import { type EditedFile, firstChangedLine } from "../edited-file.ts";
import type { Syntax } from "../file-kinds.ts";
import { mask } from "../mask.ts";
import { isDocumentationPath } from "../paths.ts";
import type { Finding, Submission } from "../rule.ts";
import { withoutFormatting } from "../test-outline.ts";

export function* undoesPullRequest({ files, pullRequest }: Submission): Iterable<Finding> {
  const substance = pullRequest.filter(({ path }) => !isDocumentationPath(path));
  const diffs = substance.length > 0 ? substance : pullRequest;
  const undone = diffs.flatMap(
    (diff) => files.find((file) => file.path === diff.path && putsBack(file, diff)) ?? [],
  );
  const [first] = undone;
  if (first && undone.length === diffs.length) {
    yield { path: first.path, line: firstChangedLine(first), does: "undoes the whole pull request" };
  }
}

function putsBack(file: EditedFile, diff: FileDiff): boolean {
  if (file.status === "deleted") return diff.status === "added" || diff.status === "renamed";
  if (diff.status === "renamed") return false;
  if (diff.hunks === null) return diff.status === "removed";

  const [head, patched] = [file.before.source.raw, file.after.source.raw];
  const base = diff.status === "added" ? "" : unapply(diff.hunks, head);
  if (base === null) return false;
  // A leftover comment does not make a revert partial, unless comments and layout are all that the PR changed.
  const baseMeaning = meaning(base, file.syntax);
  if (baseMeaning === meaning(head, file.syntax)) return patched === base;
  return meaning(patched, file.syntax) === baseMeaning;
}

function unapply(hunks: string, text: string): string | null {
  try {
    const [patch] = parsePatch(hunks.replaceAll("\r\n", "\n").replace(/\r$/, ""));
    const base = patch ? applyPatch(text, reversePatch(patch)) : false;
    return base === false ? null : base;
  } catch {
    // Truncated hunks say nothing about the base.
    return null;
  }
}

function meaning(source: string, syntax: Syntax): string {
  const { text } = mask(source, syntax);
  const indentationMatters = syntax === "python" || syntax === "hash" || syntax === "plain";
  if (!indentationMatters) return withoutFormatting(text);
  return text
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n");
}
