import { diffArrays } from "diff";
import type { FileChange } from "../../core/change.ts";
import { isTestDataPath, isTestPath } from "../../core/paths.ts";
import { spellOut } from "./aliases.ts";
import { type Role, rolesOf, type Syntax, syntaxOf } from "./file-kinds.ts";
import { type NamedFunction, namedFunctions } from "./functions.ts";
import { linkHelpers } from "./helpers.ts";
import type { Source } from "./source.ts";
import { outlineTests, type TestOutline } from "./test-outline.ts";
import { Variables } from "./values.ts";

export interface Side {
  /** The text as written. `source` has its aliases spelt out. */
  original: string;
  source: Source;
  variables: Variables;
  functions: NamedFunction[];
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

export function readChanges(changes: FileChange[]): EditedFile[] {
  const files = changes.map(({ path, before, after }): EditedFile => {
    const roles = rolesOf(path, before ?? after ?? "");
    const status = before === null ? "created" : after === null ? "deleted" : "modified";
    const [old, current] = [readSide(path, before ?? "", roles), readSide(path, after ?? "", roles)];
    markChangedLines(old, current);
    return { path, status, syntax: current.source.syntax, roles, before: old, after: current };
  });
  linkHelpers(files.map(({ before }) => before));
  linkHelpers(files.map(({ after }) => after));
  return files;
}

export function readSide(path: string, text: string, roles: Role[] = []): Side {
  // A fixture may well be a failing test or a bad config, so no rule reads it as code.
  const source = spellOut(text, isTestDataPath(path) ? "plain" : syntaxOf(path));
  const reading = { source, variables: new Variables(source), functions: namedFunctions(source) };
  const tests = outlineTests(reading, reading.functions, isTestPath(path) || roles.includes("setup"));
  return { ...reading, original: text.replaceAll("\r\n", "\n"), tests, changedLines: new Set() };
}

function markChangedLines(before: Side, after: Side): void {
  const [oldLines, newLines] = [before.original.split("\n"), after.original.split("\n")];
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

export function changedText({ source, changedLines }: Side, view: "code" | "text"): string {
  return source[view]
    .split("\n")
    .filter((_, index) => changedLines.has(index + 1))
    .join("\n");
}
