import type { FileDiff } from "../core/change.ts";
import type { SourceLocation } from "../core/failure.ts";
import type { Sha } from "../core/history.ts";
import { failedChecks, failuresIn } from "../core/history.ts";
import type { RepoReader } from "../core/ports.ts";
import type { Round } from "../core/round.ts";
import type { Dossier } from "../core/task.ts";
import { clip, listSome, oneLine, shortSha, unique } from "../core/text.ts";
import { isLibraryFrame } from "../logs/excerpt/frames.ts";
import { isGenerated, placesInLogs, subjectOf } from "../logs/places.ts";
import { redact, redactedLine } from "../redact/redact.ts";
import { quote, shareOut, showFile } from "./excerpts.ts";
import { importedBy } from "./imports.ts";

const MOST_FILES = 8;
const MOST_IMPORTED = 4;
const MOST_DIFFS = 25;
/** A piece's heading and fences, which its own text does not count. */
const FRAME_CHARS = 80;

/** Text that can be written to any size, and would like `size`. */
interface Piece {
  size: number;
  write(maxChars: number): string;
}

type Shown = SourceLocation & { text: string };

interface Section {
  heading: string;
  /** Its claim on the budget when not everything fits. */
  weight: number;
  pieces: Piece[];
}

/** Writes the same facts for every persona, redacted, to whatever size is asked. */
export type Briefing = (maxChars: number) => string;

export async function prepareBriefing(
  dossier: Dossier,
  reader: RepoReader,
  { hint, findings }: Pick<Round, "hint" | "findings">,
): Promise<Briefing> {
  const { title, description, failed, tree } = dossier;
  const paths = await reader.paths(tree.commit);
  const places = implicated(dossier, paths);
  const files = await readAll(reader, tree.commit, places);
  const imported = importedBy(files, paths).slice(0, MOST_IMPORTED);
  const helpers = await readAll(
    reader,
    tree.commit,
    imported.map((path) => ({ path, line: null })),
  );
  const isShown = ({ path }: FileDiff): boolean => files.some((file) => file.path === path);
  const logs = [
    ...Map.groupBy(
      failed.filter(({ reading }) => reading),
      ({ reading }) => reading?.fingerprint ?? reading?.excerpt,
    ).values(),
  ];

  const sections: Section[] = [
    {
      heading: "What the pull request is for",
      weight: 1,
      pieces: [quoted("", `${title}\n\n${description.replace(/<!--.{0,2000}?-->/gs, "")}`.trim())],
    },
    { heading: "A maintainer's hint", weight: 3, pieces: hint === null ? [] : [quoted("", hint)] },
    {
      heading: "What fails",
      weight: 5,
      pieces: logs.map((alike) =>
        logPiece(
          `### ${listSome(
            alike.map(({ name }) => name),
            3,
          )}`,
          alike[0]?.reading?.excerpt ?? "",
        ),
      ),
    },
    { heading: "Findings", weight: 2, pieces: findings.map(({ text }) => plain(text)) },
    { heading: "What each push tried, oldest first", weight: 2, pieces: dossier.pushes.map(pushPiece) },
    {
      heading: "The pull request's diff",
      weight: 3,
      pieces: dossier.diff
        .toSorted((a, b) => Number(isShown(b)) - Number(isShown(a)))
        .slice(0, MOST_DIFFS)
        .map((file) => diffPiece(file, isShown(file))),
    },
    { heading: "Files in the repository", weight: 1, pieces: [plain(nearbyPaths(paths, places))] },
    { heading: "Code that the implicated files use", weight: 2, pieces: helpers.map(filePiece) },
    { heading: "The implicated files, as they are now", weight: 7, pieces: files.map(filePiece) },
  ];
  return (maxChars) =>
    layOut(
      sections.filter(({ pieces }) => pieces.length > 0),
      maxChars,
    );
}

async function readAll(reader: RepoReader, at: Sha, places: SourceLocation[]): Promise<Shown[]> {
  const files = await Promise.all(places.map(({ path }) => reader.read(at, path)));
  return places.flatMap((place, index) => {
    const file = files[index];
    return file?.kind === "text" ? [{ ...place, text: file.text }] : [];
  });
}

function layOut(sections: Section[], maxChars: number): string {
  const wish = (piece: Piece): number => piece.size + FRAME_CHARS;
  // A section of weight 3 bids as three equal parts, which makes equal sharing a weighted one.
  const bids = sections.flatMap((section) => {
    const size = section.pieces.reduce((sum, piece) => sum + wish(piece), 0);
    return Array.from({ length: section.weight }, () => ({
      section,
      size: Math.ceil(size / section.weight),
    }));
  });
  const shares = shareOut(
    bids.map(({ size }) => size),
    maxChars - sections.length * FRAME_CHARS,
  );
  const text = sections.map((section) => {
    const budget = bids.reduce(
      (sum, bid, index) => sum + (bid.section === section ? (shares[index] ?? 0) : 0),
      0,
    );
    const total = section.pieces.reduce((sum, piece) => sum + wish(piece), 0);
    // A few readable pieces are worth more than many stubs.
    const pieces =
      total <= budget
        ? section.pieces
        : section.pieces.slice(0, Math.max(1, Math.floor(budget / (5 * FRAME_CHARS))));
    const sizes = shareOut(pieces.map(wish), budget);
    const written = pieces.map((piece, index) => piece.write(Math.max(1, (sizes[index] ?? 0) - FRAME_CHARS)));
    return [`## ${section.heading}`, ...written].join("\n\n");
  });
  return clip(redact(text.join("\n\n")), maxChars);
}

function plain(text: string): Piece {
  return { size: text.length, write: (maxChars) => clip(text, maxChars) };
}

function quoted(heading: string, text: string, language = ""): Piece {
  return {
    size: heading.length + text.length,
    write: (maxChars) =>
      `${heading}\n${quote(text, Math.max(1, maxChars - heading.length), language)}`.trim(),
  };
}

function logPiece(heading: string, excerpt: string): Piece {
  const whole = quoted(heading, excerpt);
  // A piece is cut at its end, so one failure's library frames would push out the next failure.
  const ownLines = excerpt.split("\n").filter((line) => !isLibraryFrame(line));
  const lean = quoted(heading, ownLines.join("\n"));
  return { size: whole.size, write: (maxChars) => (whole.size <= maxChars ? whole : lean).write(maxChars) };
}

function filePiece({ path, line, text }: Shown): Piece {
  return { size: text.length, write: (maxChars) => showFile(path, text, line, maxChars) };
}

function diffPiece({ path, status, hunks }: FileDiff, isShown: boolean): Piece {
  // Its diff would be the file once more, with plus signs that get copied into edits.
  if (status === "added" && isShown) return plain(`### ${path} (added; shown below)`);
  const heading = `### ${path} (${status})`;
  return hunks === null || isGenerated(path) ? plain(heading) : quoted(heading, hunks, "diff");
}

function pushPiece({ push, changes }: Dossier["pushes"][number]): Piece {
  const failures = failuresIn(failedChecks(push)).map(({ id, message }) =>
    oneLine(`${id} (${message})`, 200),
  );
  const result =
    push.state === "green" ? "passed" : `failed: ${listSome(failures, 3) || "no cause in the log"}`;
  const heading = `### ${shortSha(push.sha)} ${redactedLine(push.title, 100)}\nCI then ${result}`;
  const diffs = (changes ?? []).flatMap(({ path, hunks }) =>
    hunks && !isGenerated(path) ? [`--- ${path}\n${hunks}`] : [],
  );
  return diffs.length > 0 ? quoted(heading, diffs.join("\n"), "diff") : plain(heading);
}

/** What the logs point at, then what those tests are named after, then what the author last touched. */
function implicated(dossier: Dossier, paths: string[]): SourceLocation[] {
  const inLogs = placesInLogs(dossier.failed, paths);
  const subjects = new Set(inLogs.map(({ path }) => subjectOf(path)));
  const namesakes = paths.filter((path) => subjects.has(subjectOf(path)));
  const touched = [...(dossier.pushes.at(-1)?.changes ?? []), ...dossier.diff]
    .filter(({ status }) => status !== "removed")
    .map(({ path, hunks }) => ({ path, line: Number(/^@@ \S+ \+(\d+)/.exec(hunks ?? "")?.[1] ?? 1) }));
  const all = [
    ...inLogs.filter(({ path }) => unique(inLogs.map((place) => place.path)).indexOf(path) < MOST_FILES / 2),
    ...touched.filter(({ path }) => subjects.has(subjectOf(path))),
    ...(namesakes.length <= MOST_FILES ? namesakes.map((path) => ({ path, line: null })) : []),
    ...touched,
  ].filter(({ path }) => !isGenerated(path));
  return [...Map.groupBy(all, ({ path }) => path).values()]
    .flatMap((same) => same.slice(0, 1))
    .slice(0, MOST_FILES);
}

/** Neighbours of the implicated files first, since a long list is cut from the end. */
function nearbyPaths(paths: string[], places: SourceLocation[]): string {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  const folders = new Set(["", ...places.map(({ path }) => folderOf(path))]);
  const { near = [], far = [] } = Object.groupBy(
    paths.filter((path) => !isGenerated(path)),
    (path) => (folders.has(folderOf(path)) ? "near" : "far"),
  );
  return listSome([...near, ...far], 150);
}
