import type { FileChange } from "../core/change.ts";
import type { FinishedRun } from "../core/evidence.ts";
import { failsOnBase, failuresIn } from "../core/history.ts";
import { isTestPath, isVendoredPath } from "../core/paths.ts";
import type { LocalCheckRunner } from "../core/ports.ts";
import type { Dossier, NewCandidate } from "../core/task.ts";
import { listSome } from "../core/text.ts";
import { holdsInlineTests } from "../gate/policy/inline-tests.ts";
import { findCulprits, type Probe } from "./bisect/culprits.ts";
import { type Part, partsOf, undo } from "./bisect/parts.ts";
import { suspicionMeter } from "./bisect/suspicion.ts";
import { type ExperimentResult, found, type Kit, NOTHING, ruledOut } from "./experiment.ts";

/** With no machine each guess costs a CI run, so only the likeliest are tried. */
const GUESSES_TRIED = 2;
const GUESSES_CONSIDERED = 8;
/** Below this, a hunk is documentation that no log mentions. */
const LEAST_SUSPICION = -4;

interface Suspect {
  parts: Part[];
  suspicion: number;
}

/**
 * Looks for the smallest part of the pull request whose removal turns the check green. It never removes a test. Nor
 * does it offer to take back vendored code, which would leave a copy that matches no release.
 */
export async function tryRemovals(kit: Kit): Promise<ExperimentResult> {
  const { dossier, reader, checks } = kit;
  if (kit.isSolved) return NOTHING;
  const read = dossier.failed.filter((check) => check.reading !== null);
  if (read.length > 0 && read.every((check) => failsOnBase(check, dossier.base))) return NOTHING;

  const suspicionOf = suspicionMeter(dossier, await reader.paths(dossier.tree.commit));
  const parts = dossier.diff
    .filter(({ path }) => !isTestPath(path) && !path.startsWith(".github/"))
    .flatMap(partsOf);
  const hunks = [...Map.groupBy(parts, ({ hunk }) => hunk).values()]
    .map((inHunk) => ({ parts: inHunk, suspicion: inHunk[0] ? suspicionOf(inHunk[0]) : 0 }))
    .sort((a, b) => b.suspicion - a.suspicion);
  const { own = [], vendored = [] } = Object.groupBy(hunks, (hunk) =>
    touchesVendoredCode(hunk.parts) ? "vendored" : "own",
  );
  return checks ? bisect([...own, ...vendored], checks, kit) : guess(own, kit);
}

async function guess(hunks: Suspect[], kit: Kit): Promise<ExperimentResult> {
  // A whole file stands just behind its likeliest hunk, for hunks that only work together.
  const files = [...Map.groupBy(hunks, ({ parts }) => parts[0]?.file).values()]
    .filter((inFile) => inFile.length > 1)
    .map((inFile) => ({
      parts: inFile.flatMap(({ parts }) => parts),
      suspicion: (inFile[0]?.suspicion ?? 0) - 1.5,
    }));
  const guesses = [...hunks, ...files]
    .filter(({ suspicion }) => suspicion >= LEAST_SUSPICION)
    .sort((a, b) => b.suspicion - a.suspicion);

  const candidates: NewCandidate[] = [];
  for (const suspect of guesses.slice(0, GUESSES_CONSIDERED)) {
    const parts = await withoutTests(suspect.parts, kit);
    const changes = await undo(parts, kit.dossier.tree, kit.reader);
    if (changes?.length && (await kit.isAllowed(changes))) candidates.push(candidateFor(parts, changes));
    if (candidates.length === GUESSES_TRIED) break;
  }
  return { findings: [], candidates };
}

async function bisect(hunks: Suspect[], checks: LocalCheckRunner, kit: Kit): Promise<ExperimentResult> {
  const { dossier, reader } = kit;
  const parts = await withoutTests(
    hunks.flatMap((hunk) => hunk.parts),
    kit,
  );
  if (parts.length === 0) return NOTHING;
  kit.announce();
  const watch = failuresIn(dossier.failed).flatMap(({ test }) => test ?? []);
  const green = new Set<string>();
  const nameOf = (changes: FileChange[]): string =>
    JSON.stringify(changes.map(({ path, after }) => [path, after]));

  const culprits = await findCulprits(
    parts,
    ({ file }) => file,
    async (removed) => {
      const changes = await undo(removed, dossier.tree, reader);
      if (!changes) return "masked";
      const run = await checks.run({ commit: dossier.tree.commit, changes }, watch);
      if (run.jobs.every(({ result }) => result === "passed")) green.add(nameOf(changes));
      return green.has(nameOf(changes)) ? "cleared" : readProbe(run, dossier);
    },
  );
  const changes = culprits && (await undo(culprits, dossier.tree, reader));
  if (!culprits || !changes)
    return ruledOut("No part of the pull request was found whose removal clears the failure.");

  const place = placeOf(culprits);
  if (!green.has(nameOf(changes)))
    return found(`Leaving out the change to ${place} clears this failure, but other tests need that change.`);
  if (touchesVendoredCode(culprits))
    return found(
      `The check passes without the change to ${place}. The vendored code now behaves differently, so the code that uses it may have to follow.`,
    );
  if (!(await kit.isAllowed(changes)))
    return found(`The check passes without the change to ${place}. Simply leaving it out would be no fix.`);
  return found(`The check passes without the change to ${place}.`, [candidateFor(culprits, changes)]);
}

/** Removing code can break the pull request's own new tests. That still clears the failure, if all else ran. */
function readProbe({ jobs }: FinishedRun, dossier: Dossier): Probe {
  const target = failuresIn(dossier.failed);
  const seen = jobs.flatMap(({ reading }) => reading?.failures ?? []);
  const lasting = seen.filter(({ id }) => target.some((failure) => failure.id === id));
  if (lasting.length > 0) {
    // The same test failing with other words may be failing for want of what was removed.
    return lasting.some(({ id, message }) =>
      target.some((failure) => failure.id === id && failure.message === message),
    )
      ? "persists"
      : "masked";
  }
  if (seen.length === 0 && target.length === 0) return "persists";
  const ranBefore = dossier.failed[0]?.reading?.tests?.run ?? Infinity;
  const ranAll = jobs.every(({ reading }) => (reading?.tests?.run ?? 0) >= ranBefore);
  return ranAll && seen.length > 0 && seen.every(({ test }) => test !== null) ? "cleared" : "masked";
}

/** Rust and Python keep tests inside source files too. A file that cannot be read cannot be undone. */
async function withoutTests(parts: Part[], { reader, dossier }: Kit): Promise<Part[]> {
  const kept: Part[] = [];
  for (const [{ path }, inFile] of Map.groupBy(parts, ({ file }) => file)) {
    const file = await reader.read(dossier.tree.commit, path);
    if (file.kind === "unreadable") continue;
    for (const part of inFile) {
      const isTest =
        file.kind === "text" && (await holdsInlineTests(path, file.text, part.firstLine, part.lastLine));
      if (!isTest) kept.push(part);
    }
  }
  return kept;
}

function touchesVendoredCode(parts: Part[]): boolean {
  return parts.some(({ file }) => isVendoredPath(file.path));
}

function placeOf(parts: Part[]): string {
  const places = [...Map.groupBy(parts, ({ file }) => file)].map(([file, inFile]) =>
    inFile.length === partsOf(file).length
      ? `\`${file.path}\``
      : `\`${file.path}\` near line ${Math.min(...inFile.map(({ firstLine }) => firstLine))}`,
  );
  return listSome(places, 3);
}

function candidateFor(parts: Part[], changes: FileChange[]): NewCandidate {
  const place = placeOf(parts);
  return {
    title: `Leave out the change to ${place}`,
    diagnosis: `This puts ${place} back as it is on the base branch, and keeps the rest of the pull request and all its tests.`,
    assumption: "This part has to be in the pull request.",
    changes,
    dropsChange: true,
    caveats: ["It drops part of this pull request's change."],
  };
}
