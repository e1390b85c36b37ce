import { blankHistory, failedChecks } from "../core/history.ts";
import type { LogArchive, RepoReader } from "../core/ports.ts";
import type { Dossier, Task } from "../core/task.ts";
import { learnGreenLog, readLog } from "../logs/read-log.ts";

/** Each costs a diff. */
const PUSHES_COMPARED = 5;
const COMMITS_SHOWN = 5;

export async function compileDossier(
  { history, commits = [], ...task }: Task,
  reader: RepoReader,
): Promise<Dossier> {
  const { tree } = task;
  const diff = (await reader.diff(tree.base, tree.commit)) ?? [];
  const ownPaths = new Set(diff.map(({ path }) => path));
  const unrun = commits.filter(({ sha }) => sha !== history.head.sha).slice(-COMMITS_SHOWN);
  const known = [
    ...unrun.map((commit) => ({ ...blankHistory(commit.sha, "silent").head, ...commit })),
    ...[
      ...history.earlier,
      { ...history.head, ...commits.find(({ sha }) => sha === history.head.sha) },
    ].filter(({ state }) => state === "red" || state === "green"),
  ];
  const pushes = await Promise.all(
    known.map(async (push, index) => {
      const previous = index > known.length - PUSHES_COMPARED && known[index - 1];
      const changes = previous ? await reader.diff(previous.sha, push.sha) : null;
      // A rebase or a merge also brings the base branch's changes, which were not the author's attempt.
      return { push, changes: changes?.filter(({ path }) => ownPaths.has(path)) ?? null };
    }),
  );
  const failed = failedChecks(history.head);
  return { ...task, failed, pushes, diff, base: history.base };
}

/** Reads the first failed log again beside a green one of the same job, which tells its cause from its noise. */
export async function sharpenExcerpts(dossier: Dossier, logs: LogArchive): Promise<Dossier> {
  const first = dossier.failed.find(({ reading }) => reading !== null);
  const lastGreen = first && (await logs.lastGreen(first));
  const [red, green] =
    first && lastGreen ? await Promise.all([logs.openLog(first.logId), logs.openLog(lastGreen.logId)]) : [];
  if (!first?.reading || !red || !green) return dossier;
  const { excerpt } = await readLog(red, { green: await learnGreenLog(green) });
  const sharper = { ...first, reading: { ...first.reading, excerpt } };
  return { ...dossier, failed: dossier.failed.map((check) => (check === first ? sharper : check)) };
}
