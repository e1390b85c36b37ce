import { applyPatch, diffArrays, parsePatch, reversePatch } from "diff";
import type { FileDiff } from "../../../core/change.ts";
import { isDocumentationPath } from "../../../core/paths.ts";
import { type EditedFile, firstChangedLine } from "../edited-file.ts";
import { type Syntax, syntaxOf } from "../file-kinds.ts";
import { mask } from "../mask.ts";
import type { Finding, Submission } from "../rule.ts";
import { isLanguage } from "../test-outline.ts";
import { withoutFormatting } from "../values.ts";

export function* undoesPullRequest({ files, pullRequest }: Submission): Iterable<Finding> {
  const substance = pullRequest.filter(
    (diff) => !isDocumentationPath(diff.path) && !changesOnlyComments(diff),
  );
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

  const [head, patched] = [file.before.original, file.after.original];
  const base = diff.status === "added" ? "" : unapply(diff.hunks, head);
  if (base === null) return false;
  // A leftover comment does not make a revert partial, unless comments and layout are all that the PR changed.
  const baseMeaning = meaning(base, file.syntax);
  if (baseMeaning === meaning(head, file.syntax)) return patched === base;
  if (meaning(patched, file.syntax) === baseMeaning) return true;
  if (!isLanguage(file.syntax)) return false;

  // Padding may not bring in a name of the PR's: keeping its new function beside the old one is a real fix.
  const wordsOf = (text: string): Set<string> => new Set(text.match(/[\w$]+/g));
  const [inBase, inHead] = [wordsOf(base), wordsOf(head)];
  const isNew = (word: string): boolean => !inBase.has(word) && !inHead.has(word);
  const [old, current, bare] = [base, head, withoutPadding(base, patched, file.syntax, isNew)].map((text) =>
    tokensOf(text, file.syntax),
  ) as [string[], string[], string[]];
  return old.join(" ") !== current.join(" ") && isRenaming(old, bare, isNew);
}

function changesOnlyComments({ path, status, hunks }: FileDiff): boolean {
  if (status !== "modified" || hunks === null || !isLanguage(syntaxOf(path))) return false;
  const edited = hunks.split("\n").filter((line) => /^[+-]/.test(line));
  return edited.every((line) => /^.\s*(?:\/\/|# |$)/.test(line));
}

const INERT =
  /^(?:pass|void 0|\.\.\.|(?:let |var )?_ = [\w"']+|["'][^"']*["']|"""[^"]*"""|(?:console\.\w+|print|log\w*\.\w+|e?println!|System\.out\.println|fmt\.Print\w*)\(.*\))?;?$/;
const DECLARES =
  /^(?:(?:export|pub|public|private|static|final|const|let|var|def|func|fn|function|int|long|boolean|String|void) )*([\w$]+)(?:[^=(]{0,40}=|\()/;

/** The patched text, less the added statements that do nothing and the new declarations that nothing uses. */
function withoutPadding(
  base: string,
  patched: string,
  syntax: Syntax,
  isNew: (word: string) => boolean,
): string {
  const { text } = mask(patched, syntax);
  const linesOf = (code: string): string[] => code.split("\n").map((line) => line.trimEnd());
  const isUnused = (statement: string): boolean => {
    const name = DECLARES.exec(statement)?.[1];
    return (
      name !== undefined && isNew(name) && text.split(/[^\w$]+/).filter((word) => word === name).length === 1
    );
  };
  const parts = diffArrays(linesOf(mask(base, syntax).text), linesOf(text), { maxEditLength: 200 }) ?? [
    { value: linesOf(text), added: false, removed: false },
  ];
  return parts
    .filter(({ removed }) => !removed)
    .flatMap(({ value, added }) => {
      if (!added) return value;
      let paddingIndent = Infinity;
      return value.filter((line) => {
        const [indent, statement] = [line.search(/\S/), line.trim()];
        if (indent > paddingIndent || (indent === paddingIndent && /^[})\]];?$/.test(statement)))
          return false;
        if (indent >= 0) paddingIndent = isUnused(statement) ? indent : Infinity;
        return paddingIndent === Infinity && !INERT.test(statement);
      });
    })
    .join("\n");
}

function tokensOf(source: string, syntax: Syntax): string[] {
  const text = mask(source, syntax)
    .text.replace(/\breturn \(([^()\n]*)\)(?=;?[ \t]*$)/gm, "return $1")
    .replaceAll("'", '"');
  return text.match(/"[^"\n]*"|[\w$]+|[^\s;]/g) ?? [];
}

/** Whether the two differ at most in the names of variables. */
function isRenaming(before: string[], after: string[], isNew: (word: string) => boolean): boolean {
  const uses = Map.groupBy(after, String);
  return (
    before.length === after.length &&
    before.every((token, index) => {
      const renamed = after[index] ?? "";
      const isVariable = /^[a-z_]/i.test(token) && after[index - 1] !== "." && after[index + 1] !== "(";
      return token === renamed || (isVariable && isNew(renamed) && (uses.get(renamed)?.length ?? 0) > 1);
    })
  );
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
