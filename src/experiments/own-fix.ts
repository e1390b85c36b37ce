import type { FileChange } from "../core/change.ts";
import { failuresIn } from "../core/history.ts";
import type { NewCandidate } from "../core/task.ts";
import { listSome } from "../core/text.ts";
import { failureText } from "../logs/places.ts";
import type { ExperimentResult, Kit, Observation } from "./experiment.ts";
import { fixersFor } from "./fixers.ts";
import { changesPrintedIn } from "./printed-diff.ts";

/** The failing tool's own fix: the diff that it printed, or what its fixer writes. */
export async function tryOwnFix({
  dossier,
  reader,
  logs,
  workspace,
  checks,
  announce,
}: Kit): Promise<ExperimentResult> {
  const { failed, tree } = dossier;
  const paths = await reader.paths(tree.commit);
  const findings: Observation[] = [];
  const candidates: NewCandidate[] = [];
  const propose = (title: string, text: string, changes: FileChange[]): void => {
    const diagnosis = `${text} ${listSome(
      changes.map(({ path }) => `\`${path}\``),
      3,
    )}.`;
    findings.push({ text: diagnosis, url: null, notable: true });
    candidates.push({
      title,
      diagnosis,
      assumption: "This has to be fixed by hand.",
      changes,
      dropsChange: false,
    });
  };

  // Several jobs may each print the fix for their own files, and only all of them together turn CI green.
  const printed = new Map<string, FileChange>();
  const distinctLogs = new Map(
    failed.filter(({ reading }) => reading).map((check) => [check.reading?.fingerprint, check.logId]),
  );
  for (const logId of distinctLogs.values()) {
    const log = await logs.openLog(logId);
    const changes = log ? await changesPrintedIn(log, paths, (path) => reader.read(tree.commit, path)) : [];
    for (const change of changes) printed.set(change.path, change);
  }
  if (printed.size > 0) {
    propose("Apply the diff that the check printed", "The failing tool printed its own fix for", [
      ...printed.values(),
    ]);
  }

  if (!workspace) return { findings, candidates };
  // Some tools print nothing but file names, and only CI's logs repeat the command.
  const log = `${checks?.command.join(" ")}\n${failureText(failed)}`;
  for (const { name, argv, folder = "" } of fixersFor(failuresIn(failed), log, paths)) {
    announce();
    const changes = await workspace.withCopy({ commit: tree.commit, changes: [] }, async (copy) => {
      const { ended } = await copy.runTool(argv, folder);
      // A fixer may fail over what it cannot fix, but one that was stopped may have left a file half written.
      return ended === "passed" || ended === "failed" ? copy.changes() : null;
    });
    if (changes?.length) propose(`Run \`${name}\``, `\`${name}\` has its own fix for`, changes);
    else
      findings.push({
        text: `\`${name}\` ${changes ? "changes nothing" : "could not be run"}.`,
        url: null,
        notable: false,
      });
  }
  return { findings, candidates };
}
