import { edited, type Files } from "../../bench/gate/project.ts";
import type { FileChange } from "../../src/core/change.ts";
import { analysePatch } from "../../src/gate/policy/analyse.ts";
import type { Analysis, Scene } from "../../src/gate/policy/analysis.ts";
import { parse } from "../../src/syntax/parse.ts";
import { changesBetween, sceneOf } from "./policy-scene.ts";

/** `$&` in the replacement is the text searched for. An empty search writes the whole file. */
export type Edit = [path: string, search: string, replacement: string];
type Setting = Partial<Scene> & { base?: Files };

/** Null deletes a file. */
export function analyse(head: Files, patch: Record<string, string | null>, setting: Setting = {}) {
  const files = Object.entries({ ...head, ...patch }).filter(([, text]) => text !== null);
  const scene = { ...sceneOf(setting.base ?? head, head), ...setting };
  return analysePatch(changesBetween(head, Object.fromEntries(files)), scene);
}

export const analyseEdit = (head: Files, edit: Edit, setting?: Setting) =>
  analyse(head, edited(head, [edit]), setting);

/** All that is said against a patch whose product part passes. */
export function doubtsIn({ forbidden, caveats, bends }: Analysis): string[] {
  if (forbidden) return [`forbidden: ${forbidden}`];
  return [...caveats, ...bends.flatMap(({ text, weakens }) => (weakens ? text : []))];
}

/** The files in which more than the layout changes. */
export async function meaningful(changes: FileChange[]): Promise<string[]> {
  const meaning = async (path: string, text: string | null) =>
    (await parse(path, text ?? ""))?.meaning ?? text;
  const paths: string[] = [];
  for (const { path, before, after } of changes)
    if ((await meaning(path, before)) !== (await meaning(path, after))) paths.push(path);
  return paths;
}

export const failure = (message: string, test: string | null = "it", path = "", line = 1) => ({
  id: message,
  message,
  test,
  location: path ? { path, line } : null,
});
