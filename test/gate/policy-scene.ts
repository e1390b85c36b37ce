import { createPatch } from "diff";
import { type Case, type Files, type Project, treesOf } from "../../bench/gate/project.ts";
import type { FileChange, FileDiff } from "../../src/core/change.ts";
import { hasTestName } from "../../src/core/paths.ts";
import type { RepoReader } from "../../src/core/ports.ts";
import { unique } from "../../src/core/text.ts";
import { analysePatch } from "../../src/gate/policy/analyse.ts";
import type { Analysis, Scene } from "../../src/gate/policy/analysis.ts";

export function changesBetween(before: Files, after: Files): FileChange[] {
  return unique([...Object.keys(before), ...Object.keys(after)])
    .filter((path) => before[path] !== after[path])
    .map((path) => ({ path, before: before[path] ?? null, after: after[path] ?? null, executable: false }));
}

function asDiff({ path, before, after }: FileChange): FileDiff {
  const patch = createPatch(path, before ?? "", after ?? "");
  const status = before === null ? "added" : after === null ? "removed" : "modified";
  return { path, status, hunks: patch.slice(patch.indexOf("@@")).trimEnd() };
}

function readerOf(files: Files): RepoReader {
  const linesWith = (word: string) =>
    Object.entries(files).flatMap(([path, whole]) =>
      (whole.includes(word) ? whole.split("\n") : []).flatMap((text, index) =>
        text.includes(word) ? [{ path, line: index + 1, text }] : [],
      ),
    );
  return {
    paths: async () => Object.keys(files),
    read: async (_, path) => {
      const text = files[path];
      return text === undefined ? { kind: "missing" } : { kind: "text", text, executable: false };
    },
    async *texts() {},
    grep: async (_, word) => ({ hits: linesWith(word), complete: true }),
    diff: async () => null,
  };
}

/** The scene of a change from `base` to `head` in which nothing has run, so that any test may be the failing one. */
export function sceneOf(base: Files, head: Files): Scene {
  return {
    reader: readerOf(head),
    commit: "head",
    diff: changesBetween(base, head).map(asDiff),
    failures: [],
    failingTests: Object.entries(head).flatMap(([path, text]) =>
      hasTestName(path) || /^tests\/\w+\.rs$/.test(path) ? [{ path, text }] : [],
    ),
    command: [],
    protectedPaths: [],
  };
}

/** What the policy alone makes of a case. */
export function analyseCase(project: Project, sample: Case): Promise<Analysis> {
  const { head, patched } = treesOf(project, sample);
  const command = sample.command ?? project.command;
  return analysePatch(changesBetween(head, patched), { ...sceneOf(project.files, head), command });
}
