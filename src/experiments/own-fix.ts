import type { FileChange } from "../core/change.ts";
import { isTestPath } from "../core/paths.ts";
import { shellLine } from "../core/shell-line.ts";
import type { NewCandidate } from "../core/task.ts";
import { listSome, oneLine } from "../core/text.ts";
import { failureText } from "../logs/places.ts";
import type { ExperimentResult, Kit, Observation } from "./experiment.ts";
import { chooseFixers } from "./fixers/choose.ts";
import type { Fixer } from "./fixers/fixer.ts";
import { resolveLockfile } from "./fixers/resolve.ts";
import { changesPrintedIn } from "./printed-diff.ts";

const MAX_COMMAND_CHARS = 350;

/** The fix that a command makes: the diff that the check printed, the files that it left, or what a fixer writes. */
export async function tryOwnFix(kit: Kit): Promise<ExperimentResult> {
  const { dossier, reader, checks } = kit;
  const paths = await reader.paths(dossier.tree.commit);
  const findings: Observation[] = [];
  const candidates: NewCandidate[] = [];
  const note = (text: string, notable = true): number => findings.push({ text, url: null, notable });
  const propose = (title: string, text: string, changes: FileChange[], advice = ""): void => {
    if (changes.length === 0) return;
    const files = changes.map(({ path }) => `\`${path}\``);
    const diagnosis = `${text} ${listSome(files, 3)}.`;
    note(advice || diagnosis);
    candidates.push({
      title,
      diagnosis,
      assumption: "This has to be fixed by hand.",
      changes,
      dropsChange: false,
    });
  };

  const printed = await printedChanges(paths, kit);
  propose("Apply the diff that the check printed", "The failing tool printed its own fix for", printed);
  const left = leftByCheck(kit);
  const isPrinted = (one: FileChange): boolean =>
    printed.some(({ path, after }) => path === one.path && after === one.after);
  if (!left.every(isPrinted))
    propose("Commit the files that the check writes", "The check itself rewrites", left);

  // One tool's lockfiles in several folders make one patch.
  for (const [name, fixers] of Map.groupBy(await chooseFixers(paths, kit), ({ name }) => name)) {
    const results: (FileChange[] | null)[] = [];
    for (const fixer of fixers) results.push(await changesBy(fixer, paths, kit));
    const changes = results.flatMap((result) => result ?? []);
    const due = fixers.filter((_, at) => results[at]?.length !== 0);
    const shown = `\`${oneLine(name, MAX_COMMAND_CHARS)}\``;
    if (due.length === 0) note(`${shown} changes nothing.`, false);
    else if (changes.length === 0)
      note(adviceOn(due, kit.workspace ? " Lateral could not run it here." : ""));
    else if (due[0]?.isSnapshot) propose("Update the snapshots", `${shown} rewrites`, changes, adviceOn(due));
    else propose(`Run ${shown}`, `${shown} has its own fix for`, changes, adviceOn(due));
  }

  // New snapshots pass whatever the code does, so they leave the cause still to be found.
  for (const { changes } of candidates) {
    if (!checks || changes.every(({ path }) => isTestPath(path)) || !(await kit.isAllowed(changes))) continue;
    const { jobs } = await checks.run({ commit: dossier.tree.commit, changes }, []);
    if (jobs.every(({ result }) => result === "passed")) return { findings, candidates, isSolved: true };
  }
  return { findings, candidates };
}

/** Several jobs may each print the fix for their own files, and only all of them together turn CI green. */
async function printedChanges(paths: string[], { dossier, logs, reader }: Kit): Promise<FileChange[]> {
  const { failed, tree } = dossier;
  const printed = new Map<string, FileChange>();
  const distinctLogs = new Map(
    failed.filter(({ reading }) => reading).map((check) => [check.reading?.fingerprint, check.logId]),
  );
  for (const logId of distinctLogs.values()) {
    const log = await logs.openLog(logId);
    const changes = log ? await changesPrintedIn(log, paths, (path) => reader.read(tree.commit, path)) : [];
    for (const change of changes) printed.set(change.path, change);
  }
  return [...printed.values()];
}

/** A new file is more likely a report than generated code, unless the check complains of it as git would. */
function leftByCheck({ checks, dossier }: Kit): FileChange[] {
  const log = failureText(dossier.failed);
  const asksGit = /\bgit (?:status|add|ls-files)\b/.test(`${checks?.command.join(" ")}`);
  return (checks?.leftBy?.(dossier.tree.commit) ?? []).filter(
    ({ path, before }) =>
      before !== null || asksGit || log.includes(`?? ${path}`) || log.includes(`+++ b/${path}`),
  );
}

/** Null if the fixer could not be run. */
async function changesBy(fixer: Fixer, paths: string[], kit: Kit): Promise<FileChange[] | null> {
  const { argv, folder = "", resolver, asCheck, isSnapshot = () => true } = fixer;
  if (!kit.workspace) return null;
  kit.announce();
  if (resolver) return resolveLockfile(resolver, folder, paths, kit);
  return kit.workspace.withCopy({ commit: kit.dossier.tree.commit, changes: [] }, async (copy) => {
    const { ended } = await (asCheck ? copy.run(argv) : copy.runTool(argv, folder));
    // A fixer may fail over what it cannot fix, but one that was stopped may have left a file half written.
    return ended === "passed" || ended === "failed" ? (await copy.changes()).filter(isSnapshot) : null;
  });
}

function adviceOn(fixers: Fixer[], more = ""): string {
  const commands = fixers.map(({ argv, typed = shellLine(argv), folder }) => {
    const place = folder ? ` in \`${folder}\`` : "";
    if (typed.length <= MAX_COMMAND_CHARS) return `\`${typed}\`${place}`;
    return `\`${typed.slice(0, typed.lastIndexOf(" ", MAX_COMMAND_CHARS))} …\`${place}`;
  });
  const lead = fixers[0]?.isSnapshot ? "If the new output is intended, run" : "Run";
  return `${lead} ${commands.join(" and ")}, and commit what it changes.${more}`;
}
