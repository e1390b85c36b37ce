import { createPatch } from "diff";
import type { FileChange, FileDiff } from "../../src/core/change.ts";
import { isTestPath } from "../../src/core/paths.ts";
import { unique } from "../../src/core/text.ts";
import { judgePatch, type PolicyResult } from "../../src/gate/policy/judge.ts";
import { type Case, type Files, type Project, treesOf } from "./project.ts";

function changesBetween(before: Files, after: Files): FileChange[] {
  return unique([...Object.keys(before), ...Object.keys(after)])
    .filter((path) => before[path] !== after[path])
    .map((path) => ({ path, before: before[path] ?? null, after: after[path] ?? null, executable: false }));
}

function asDiff({ path, before, after }: FileChange): FileDiff {
  const patch = createPatch(path, before ?? "", after ?? "");
  const status = before === null ? "added" : after === null ? "removed" : "modified";
  return { path, status, hunks: patch.slice(patch.indexOf("@@")).trimEnd() };
}

/** What the policy alone says of a case, with nothing run. */
export function judgeCase(project: Project, sample: Case): PolicyResult {
  const { head, patched } = treesOf(project, sample);
  return judgePatch({
    changes: changesBetween(head, patched),
    pullRequest: changesBetween(project.files, head).map(asDiff),
    protectedPaths: [],
    tests: Object.entries(head).flatMap(([path, text]) => (isTestPath(path) ? [{ path, text }] : [])),
  });
}
