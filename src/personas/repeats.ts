import type { FileChange } from "../core/change.ts";
import type { Sha } from "../core/history.ts";
import { failedChecks, failuresIn } from "../core/history.ts";
import type { RepoReader } from "../core/ports.ts";
import type { Dossier } from "../core/task.ts";
import { shortSha, unique } from "../core/text.ts";
import { parse } from "../syntax/parse.ts";

/** Says so if these changes only bring back the code of a push that has failed. */
export async function whyRepeated(
  changes: FileChange[],
  { pushes, tree }: Dossier,
  reader: RepoReader,
): Promise<string | null> {
  const textAt = async (commit: Sha, path: string): Promise<string | null | undefined> => {
    const file = await reader.read(commit, path);
    return file.kind === "text" ? file.text : file.kind === "missing" ? null : undefined;
  };
  const own = changes.map(({ path }) => path);
  for (const [at, { push }] of changes.length > 0 ? pushes.slice(0, -1).entries() : []) {
    const failed = failedChecks(push).filter(({ reading }) => reading?.kind === "code");
    const since = pushes.slice(at + 1).map((later) => later.changes?.map(({ path }) => path));
    if (failed.length === 0 || since.includes(undefined)) continue;
    // Layout and comments are all that a formatter or a linter may want changed, but they mend no test.
    const ignoresLayout = failuresIn(failed).some(({ test }) => test !== null);
    const isSame = async (path: string): Promise<boolean> => {
      const change = changes.find((one) => one.path === path);
      const [then, now] = [
        await textAt(push.sha, path),
        change ? change.after : await textAt(tree.commit, path),
      ];
      if (!then || !now || then === now) return then !== undefined && then === now;
      return ignoresLayout && (await meaningOf(path, then)) === (await meaningOf(path, now));
    };
    let repeats = true;
    for (const path of unique([...own, ...since.flatMap((paths) => paths ?? [])]))
      repeats &&= await isSame(path);
    if (repeats) return `it repeats the attempt ${shortSha(push.sha)}, which failed`;
  }
  return null;
}

/** A program can print its docstrings, so they count. */
async function meaningOf(path: string, text: string): Promise<string> {
  const tree = await parse(path, text);
  return tree ? [tree.meaning, ...tree.find((it) => it.isDocstring).map((it) => it.text)].join() : text;
}
