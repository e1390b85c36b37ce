import { parsePatch, reversePatch, type StructuredPatchHunk } from "diff";
import type { FileChange, FileDiff } from "../../core/change.ts";
import { applyHunks } from "../../core/patch.ts";
import type { Source } from "../../core/ports.ts";
import { isDocumentationPath, isTestPath } from "../../gate/policy/paths.ts";
import { failsOnBase } from "../../loop/pushes.ts";
import { type Dossier, failureText } from "../dossier.ts";
import type { Proposal } from "../proposal.ts";
import { placesInLogs, subjectOf } from "../suspects.ts";

/** Each part costs a CI run, so only the likeliest are tried. */
const PARTS_TRIED = 2;
const PARTS_CONSIDERED = 8;

interface Part {
  file: FileDiff;
  hunks: StructuredPatchHunk[];
  whole: boolean;
  suspicion: number;
}

/** Proposes leaving out the parts of the pull request that the evidence points at. It never leaves out a test. */
export async function proposeRemovals(
  dossier: Dossier,
  source: Source,
  isAllowed: (changes: FileChange[]) => boolean,
): Promise<Proposal[]> {
  const read = dossier.failed.filter((check) => check.reading !== null);
  if (read.length > 0 && read.every((check) => failsOnBase(check, dossier.base))) return [];

  const suspicionOf = suspicionMeter(dossier, await source.paths(dossier.tree.commit));
  const parts = dossier.diff
    .filter(({ path }) => !isTestPath(path) && !isDocumentationPath(path))
    .flatMap((file) => partsOf(file, suspicionOf))
    .sort((a, b) => b.suspicion - a.suspicion);

  const proposals: Proposal[] = [];
  for (const part of parts.slice(0, PARTS_CONSIDERED)) {
    const change = await undo(part, dossier, source);
    if (change && isAllowed([change])) proposals.push(describe(part, change));
    if (proposals.length === PARTS_TRIED) break;
  }
  return proposals;
}

type SuspicionMeter = (file: FileDiff, hunk: StructuredPatchHunk) => number;

/** Each hunk is a part. So is the whole file, just behind its likeliest hunk, for hunks that only work together. */
function partsOf(file: FileDiff, suspicionOf: SuspicionMeter): Part[] {
  const hunks = hunksOf(file);
  const singles = hunks.map((hunk) => ({
    file,
    hunks: [hunk],
    whole: hunks.length === 1,
    suspicion: suspicionOf(file, hunk),
  }));
  if (singles.length <= 1) return singles;
  const likeliest = Math.max(...singles.map((part) => part.suspicion));
  return [...singles, { file, hunks, whole: true, suspicion: likeliest - 1.5 }];
}

function hunksOf({ hunks }: FileDiff): StructuredPatchHunk[] {
  try {
    return parsePatch(hunks ?? "")[0]?.hunks ?? [];
  } catch {
    // GitHub cuts very long diffs off in mid-hunk.
    return [];
  }
}

function suspicionMeter(dossier: Dossier, paths: string[]): SuspicionMeter {
  const places = placesInLogs(dossier, paths);
  const subjects = new Set(places.map(({ path }) => subjectOf(path)));
  const wordsInLogs = namesIn(failureText(dossier));
  const attempts = dossier.pushes
    .filter(({ push }) => push.state === "red")
    .flatMap(({ changes }) => changes ?? []);
  const attemptedLines = Map.groupBy(attempts, ({ path }) => path);

  return ({ path, status }, hunk) => {
    const here = places.filter((place) => place.path === path);
    const inHunk = here.some(
      ({ line }) => line !== null && line >= hunk.newStart && line < hunk.newStart + hunk.newLines,
    );
    const sharedNames = namesIn(hunk.lines.join("\n")).intersection(wordsInLogs).size;
    const added = hunk.lines.filter((line) => line.startsWith("+") && line.trim().length > 8);
    const reworked = (attemptedLines.get(path) ?? []).some(({ hunks }) =>
      added.some((line) => hunks?.includes(line)),
    );
    return (
      (inHunk ? 4 : 0) +
      (here.length > 0 ? 2 : 0) +
      (subjects.has(subjectOf(path)) ? 3 : 0) +
      (reworked ? 3 : 0) +
      Math.min(3, sharedNames) -
      // Something usually depends on a new file, so that removing it alone seldom helps.
      (status === "added" ? 2 : 0)
    );
  };
}

/** Compound identifiers only: plain words such as `return` or `error` are in every log and every hunk. */
function namesIn(text: string): Set<string> {
  return new Set(text.split(/\W+/).filter((word) => /[a-z][A-Z]|[A-Za-z]_[A-Za-z]/.test(word)));
}

async function undo({ file, hunks }: Part, dossier: Dossier, source: Source): Promise<FileChange | null> {
  const now = await source.read(dossier.tree.commit, file.path);
  if (now.kind === "unreadable") return null;
  const before = now.kind === "text" ? now.text : null;
  const names = {
    oldFileName: file.path,
    newFileName: file.path,
    oldHeader: undefined,
    newHeader: undefined,
  };
  const restored = applyHunks(before ?? "", reversePatch({ ...names, hunks }));
  if (restored === null || restored === before) return null;
  const original = now.kind === "text" ? now : await source.read(dossier.tree.base, file.path);
  const executable = original.kind === "text" && original.executable;
  return { path: file.path, before, after: file.status === "added" ? null : restored, executable };
}

function describe({ file, hunks, whole }: Part, change: FileChange): Proposal {
  const place = whole ? `\`${file.path}\`` : `\`${file.path}\` near line ${hunks[0]?.newStart}`;
  return {
    title: `Leave out the change to ${place}`,
    diagnosis: `This puts ${place} back as it is on the base branch, and keeps the rest of the pull request and all its tests.`,
    assumption: "This part has to be in the pull request.",
    changes: [change],
    dropsChange: true,
  };
}
