import type { FileChange } from "../../core/change.ts";
import { isTestPath } from "../../core/paths.ts";
import type { Analysis, Scene } from "./analysis.ts";
import { judgePatch } from "./judge.ts";

export async function analysePatch(changes: FileChange[], scene: Scene): Promise<Analysis> {
  const judge = (part: FileChange[]) =>
    judgePatch({ ...scene, changes: part, pullRequest: scene.diff, tests: scene.failingTests });
  const product = changes.filter(({ path }) => !isTestPath(path));
  const [own, whole] = [judge(product), judge(changes)];
  const expects = whole.allowed && whole.changesExpectations;
  return {
    forbidden: own.allowed ? null : own.reason,
    product,
    followed: expects ? changes : product,
    expectations: expects ? [{ path: changes[0]?.path ?? "", line: 1, before: "?", after: "?" }] : [],
    bends: whole.allowed ? [] : [{ text: whole.reason, weakens: true }],
    caveats: own.allowed ? own.caveats : [],
  };
}

export async function withoutComments(_path: string, text: string): Promise<string> {
  return text;
}
