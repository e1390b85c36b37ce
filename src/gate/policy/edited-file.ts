import { diffArrays } from "diff";
import type { FileChange } from "../../core/change.ts";
import { type Role, rolesOf, type Syntax, syntaxOf } from "./file-kinds.ts";
import { isTestDataPath, isTestPath } from "./paths.ts";
import { Source } from "./source.ts";
import { outlineTests, type TestOutline } from "./test-outline.ts";

export interface Side {
  source: Source;
  tests: TestOutline;
  /** The numbers of the lines that the other side lacks. */
  changedLines: Set<number>;
}

/** A changed file as rules see it. A side that does not exist is empty. */
export interface EditedFile {
  path: string;
  status: "created" | "deleted" | "modified";
  syntax: Syntax;
  roles: Role[];
  before: Side;
  after: Side;
}

// Diffing is quadratic at worst. Past this many edits, every line counts as changed.
const MAX_EDITS = 2000;

export function readChange({ path, before, after }: FileChange): EditedFile {
  // A fixture may well be a failing test or a bad config, so no rule reads it as code.
  const syntax = isTestDataPath(path) ? "plain" : syntaxOf(path);
  const roles = rolesOf(path, before ?? after ?? "");
  const isTestFile = isTestPath(path) || roles.includes("setup");
  const readSide = (text: string | null): Side => {
    const source = new Source(text ?? "", syntax);
    return { source, tests: outlineTests(source, syntax, isTestFile), changedLines: new Set() };
  };
  const status = before === null ? "created" : after === null ? "deleted" : "modified";
  const file: EditedFile = { path, status, syntax, roles, before: readSide(before), after: readSide(after) };
  markChangedLines(file.before, file.after);
  return file;
}

function markChangedLines(before: Side, after: Side): void {
  const [oldLines, newLines] = [before.source.raw.split("\n"), after.source.raw.split("\n")];
  const parts = diffArrays(oldLines, newLines, { maxEditLength: MAX_EDITS }) ?? [
    { value: oldLines, added: false, removed: true },
    { value: newLines, added: true, removed: false },
  ];
  let [oldLine, newLine] = [0, 0];
  for (const { value, added, removed } of parts) {
    for (const _ of value) {
      if (!added) oldLine++;
      if (!removed) newLine++;
      if (removed) before.changedLines.add(oldLine);
      if (added) after.changedLines.add(newLine);
    }
  }
}

export function firstChangedLine({ before, after }: EditedFile): number {
  const [line = 1] = after.changedLines.size > 0 ? after.changedLines : before.changedLines;
  return line;
}

export function lineNumber(side: Side, offset: number): number {
  return side.source.lineAt(offset).number;
}

export function isChanged(side: Side, offset: number): boolean {
  return side.changedLines.has(lineNumber(side, offset));
}
