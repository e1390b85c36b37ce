import type { FileChange } from "../core/change.ts";
import type { FinishedRun } from "../core/evidence.ts";
import type { Sha } from "../core/history.ts";
import type { LogArchive, RepoReader } from "../core/ports.ts";
import type { Dossier } from "../core/task.ts";
import { shortSha } from "../core/text.ts";
import { readEnvironment } from "./environment.ts";
import { type ExperimentResult, found, type Kit, NOTHING, type Observation, ruledOut } from "./experiment.ts";

/** A merge that brings more is no patch that anyone would read. */
const MOST_FILES = 20;

/** Has the base moved, and does merging it turn the check green? */
export async function tryMergingBase({
  dossier,
  mergeBase,
  reader,
  logs,
  checks,
  announce,
  isAllowed,
}: Kit): Promise<ExperimentResult> {
  const { tree, baseName } = dossier;
  const base = `\`${baseName}\``;
  const merge = await mergeBase(tree);
  if (merge.state === "up-to-date" && !tree.merged)
    return ruledOut(`${base} has not moved since this branch left it.`);
  if (merge.state === "up-to-date") {
    const moved = await hasMovedSinceRun(dossier, logs);
    return ruledOut(
      moved
        ? `${base} has moved since CI ran. Patches are tried on the merge with its latest commit.`
        : `CI already ran on the merge with ${base}.`,
    );
  }
  if (merge.state === "conflict") return found(`${base} has moved, and merging it ends in a conflict.`);
  if (!("commit" in merge || "tip" in merge)) return NOTHING;

  const canRun = checks && "commit" in merge;
  if (canRun) announce();
  const run = canRun ? await checks.run({ commit: merge.commit, changes: [] }, []) : null;
  if (run && !isGreen(run))
    return ruledOut(`${base} has moved, but merging it does not turn the check green.`);
  const changes = await ("commit" in merge
    ? changesBetween(reader, tree.commit, merge.commit)
    : changesOnBase(reader, dossier, merge.tip));
  const since = tree.merged ? "since the merge that patches are tried on" : "since this branch left it";
  const candidate = changes?.length &&
    (await isAllowed(changes)) && {
      title: `Merge ${base}`,
      diagnosis: `${base} has moved ${since}. This is what merging it brings.`,
      assumption: "The fix has to be made on this branch.",
      changes,
      dropsChange: false,
      caveats: [`Take it with \`git merge ${baseName}\`, so that the history shows where it came from.`],
    };
  const outcome = run ? ", and merging it turns the check green" : ` ${since}`;
  return found(`${base} has moved${outcome}.`, candidate ? [candidate] : []);
}

/** The control runs on today's merge, so its passing may mean that the base has brought the fix. */
export async function passedOnNewerBase(
  control: FinishedRun,
  dossier: Pick<Dossier, "tree" | "failed" | "baseName">,
  logs: LogArchive,
): Promise<Observation | null> {
  if (!dossier.tree.merged || !isGreen(control) || !(await hasMovedSinceRun(dossier, logs))) return null;
  return {
    text: `\`${dossier.baseName}\` has moved since CI ran, and the merge with ${shortSha(dossier.tree.base)} passed. Update the branch, which runs CI on the new merge.`,
    url: control.url,
    notable: true,
  };
}

function isGreen({ jobs }: FinishedRun): boolean {
  return (
    jobs.some(({ result }) => result === "passed") &&
    jobs.every(({ result }) => result === "passed" || result === "skipped")
  );
}

/** A run does not record the base that it was merged with, but its checkout step prints it. */
async function hasMovedSinceRun(
  { failed, tree }: Pick<Dossier, "failed" | "tree">,
  logs: LogArchive,
): Promise<boolean> {
  const check = failed.find(({ reading }) => reading !== null);
  const log = check && (await logs.openLog(check.logId));
  const then = log && (await readEnvironment(log)).mergedBase;
  return Boolean(then && !tree.base.startsWith(then));
}

/** What the base has gained is what a merge would bring, unless the change touches the same files. */
async function changesOnBase(
  reader: RepoReader,
  { tree, diff }: Dossier,
  tip: Sha,
): Promise<FileChange[] | null> {
  const changes = await changesBetween(reader, tree.base, tip);
  const isOwn = ({ path }: FileChange): boolean => diff.some((file) => file.path === path);
  return changes?.some(isOwn) ? null : changes;
}

/** Null when the difference cannot be written as a patch of text files. */
async function changesBetween(reader: RepoReader, from: Sha, to: Sha): Promise<FileChange[] | null> {
  const files = await reader.diff(from, to);
  if (!files || files.length > MOST_FILES || files.some(({ status }) => status === "renamed")) return null;
  const changes: FileChange[] = [];
  for (const { path } of files) {
    const [before, after] = await Promise.all([reader.read(from, path), reader.read(to, path)]);
    if (before.kind === "unreadable" || after.kind === "unreadable") return null;
    const texts = [before, after].filter((file) => file.kind === "text");
    const [{ executable, encoding } = { executable: false, encoding: undefined }] = texts;
    if (texts.some((file) => file.executable !== executable || file.encoding !== encoding)) return null;
    const textOf = (file: typeof before): string | null => (file.kind === "text" ? file.text : null);
    changes.push({ path, before: textOf(before), after: textOf(after), executable, encoding });
  }
  return changes;
}
