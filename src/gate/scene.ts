import type { FileChange, ReadFile } from "../core/change.ts";
import { failedChecks, failuresIn } from "../core/history.ts";
import { memoize } from "../core/memo.ts";
import { resolvePatch } from "../core/patch.ts";
import { isTestPath } from "../core/paths.ts";
import { isLocal } from "../core/ports.ts";
import type { Candidate } from "../core/round.ts";
import { unique } from "../core/text.ts";
import { placesInLogs } from "../logs/places.ts";
import type { Gate } from "./gate.ts";
import { analysePatch } from "./policy/analyse.ts";
import type { Analysis, Scene } from "./policy/analysis.ts";

const TEST_FILES_READ = 5;

/** What the analysis of a patch needs to know of the task. */
export async function sceneOf(gate: Pick<Gate, "task" | "rules" | "reader" | "checks">): Promise<Scene> {
  const { task, rules, reader, checks } = gate;
  const { commit, base } = task.tree;
  const failed = failedChecks(task.history.head);
  const places = placesInLogs(failed, await reader.paths(commit));
  const paths = unique(places.map(({ path }) => path)).filter(isTestPath);
  return {
    reader,
    commit,
    diff: (await reader.diff(base, commit)) ?? [],
    failures: failuresIn(failed),
    failingTests: await readTexts(paths.slice(0, TEST_FILES_READ), (path) => reader.read(commit, path)),
    command: isLocal(checks) ? checks.command : [],
    protectedPaths: rules.protectedPaths,
  };
}

export async function readTexts(paths: string[], read: ReadFile): Promise<{ path: string; text: string }[]> {
  const files = await Promise.all(paths.map(async (path) => ({ path, file: await read(path) })));
  return files.flatMap(({ path, file }) => (file.kind === "text" ? [{ path, text: file.text }] : []));
}

/** A candidate's changes, whole and split. */
export interface Parts extends Analysis {
  whole: FileChange[];
}

/** Null for a patch that does not apply. */
export type PartsOf = (candidate: Candidate) => Promise<Parts | null>;

/** The patch's own text is what runs, so a suggestion cannot differ from what passed. */
export function partsFinder(gate: Gate, scene: () => Promise<Scene>): PartsOf {
  const read: ReadFile = (path) => gate.reader.read(gate.task.tree.commit, path);
  const find = memoize(async (patch: string) => {
    const whole = patch === "" ? gate.supplied : await resolvePatch(patch, read);
    return whole?.length ? { whole, ...(await analysePatch(whole, await scene())) } : null;
  });
  return ({ patch }) => find(patch ?? "");
}
