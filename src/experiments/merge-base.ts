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
  if (tree.merged) {
    const moved = await hasMovedSinceRun(dossier, logs);
    return ruledOut(
      moved
        ? `${base} has moved since CI ran. Patches are tried on the merge with its latest commit.`
        : `CI already ran on the merge with ${base}.`,
    );
  }
  const merge = await mergeBase(tree);
  if (merge.state === "up-to-date") return ruledOut(`${base} has not moved since this branch left it.`);
  if (merge.state === "conflict") return found(`${base} has moved, and merging it ends in a conflict.`);
  if (merge.state !== "merged") return NOTHING;

  if (checks) announce();
  const run = await checks?.run({ commit: merge.commit, changes: [] }, []);
  if (run && !isGreen(run))
    return ruledOut(`${base} has moved, but merging it does not turn the check green.`);
  const changes = await changesBetween(reader, tree.commit, merge.commit);
  const candidate = changes?.length &&
    (await isAllowed(changes)) && {
      title: `Merge ${base}`,
      diagnosis: `${base} has moved since this branch left it. This is what merging it brings.`,
      assumption: "The fix has to be made on this branch.",
      changes,
      dropsChange: false,
      caveats: [`Take it with \`git merge ${baseName}\`, so that the history shows where it came from.`],
    };
  const outcome = run ? ", and merging it turns the check green" : " since this branch left it";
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
