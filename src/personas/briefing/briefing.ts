import { failedChecks, failuresIn } from "../../core/history.ts";
import type { RepoReader } from "../../core/ports.ts";
import type { Round } from "../../core/round.ts";
import type { Dossier } from "../../core/task.ts";
import { clip, listSome, oneLine, shortSha, unique } from "../../core/text.ts";
import { isLibraryFrame } from "../../logs/excerpt/frames.ts";
import { isGenerated } from "../../logs/places.ts";
import { redact, redactedLine } from "../../redact/redact.ts";
import { quote, shareOut } from "../excerpts.ts";
import { showCode, showDiff } from "./code.ts";
import { indexCode } from "./code-index.ts";
import { hunksOf, showHunks } from "./hunks.ts";
import { findSuspects } from "./suspects.ts";

/** A piece's heading and fences, which its own text does not count. */
const FRAME_CHARS = 60;
const MOST_LOGS = 5;
const PROGRESS = /\[ *\d+%\]$|^\s*(?:=== RUN|--- PASS|ok \d|[✓✔])|\.\.\. ok$/;

/** Text that can be written to any size, and would like `size`. */
interface Piece {
  size: number;
  write(maxChars: number): string;
}

/** Writes the same facts for every persona, redacted, to whatever size is asked. */
export type Briefing = (maxChars: number) => string;

export async function prepareBriefing(
  dossier: Dossier,
  reader: RepoReader,
  { hint, findings }: Pick<Round, "hint" | "findings">,
): Promise<Briefing> {
  const { title, description, failed, tree, diff } = dossier;
  const paths = await reader.paths(tree.commit);
  const suspects = await findSuspects(dossier, await indexCode(reader, tree.commit, paths), paths);
  const hunks = hunksOf(diff);
  const logs = Map.groupBy(
    failed.filter(({ reading }) => reading),
    ({ reading }) => reading?.fingerprint ?? reading?.excerpt,
  );
  const intent = `${title}\n\n${description.replace(/<!--.{0,2000}?-->/gs, "")}`.trim();
  const notes = findings.map(({ text }) => text).join("\n");
  const folders = unique(
    paths.filter((path) => !isGenerated(path)).map((path) => path.replace(/\/.*/s, "/")),
  );

  return (maxChars) => {
    /** `part` is the most of the briefing that a section may take. What it leaves goes to the code. */
    const section = (heading: string, part: number, pieces: Piece[]): string[] => {
      const sizes = shareOut(
        pieces.map(({ size }) => size + FRAME_CHARS),
        maxChars * part,
      );
      const written = pieces.map((piece, at) => piece.write(Math.max(1, (sizes[at] ?? 0) - FRAME_CHARS)));
      return pieces.length > 0 ? [`## ${heading}`, ...written] : [];
    };
    const facts = [
      ...section("What the pull request is for", 0.06, [quoted("", intent)]),
      ...section("A maintainer's hint", 0.1, hint === null ? [] : [quoted("", hint)]),
      ...section(
        "What fails",
        suspects.length > 0 ? 0.2 : 0.6,
        [...logs.values()].slice(0, MOST_LOGS).map((alike) =>
          logPiece(
            `### ${listSome(
              alike.map(({ name }) => name),
              3,
            )}`,
            alike[0]?.reading?.excerpt ?? "",
          ),
        ),
      ),
      ...section("Findings", 0.06, notes ? [plain(notes)] : []),
      ...section("Every attempt, oldest first", 0.12, dossier.pushes.map(pushPiece)),
      ...section("At the repository's root", 0.02, [plain(folders.join(" "))]),
    ].join("\n\n");
    const room = maxChars - facts.length - 3 * FRAME_CHARS;
    const code = showCode(suspects, room - Math.min(showHunks(hunks).length + 20 * diff.length, room / 4));
    const parts = [
      facts,
      ...(code.text ? ["## The code that matters most, as it is now", code.text] : []),
      "## The pull request's diff",
      showDiff(diff, hunks, code.shown, room - code.text.length),
    ];
    return clip(redact(parts.join("\n\n")), maxChars);
  };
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
  // A piece is cut at its end, so passing tests and library frames would push out the next failure.
  const ownLines = excerpt.split("\n").filter((line) => !isLibraryFrame(line) && !PROGRESS.test(line));
  const lean = quoted(heading, ownLines.join("\n"));
  return { size: whole.size, write: (maxChars) => (whole.size <= maxChars ? whole : lean).write(maxChars) };
}

/** Its heading is never cut, so that no attempt goes unlisted. */
function pushPiece({ push, changes }: Dossier["pushes"][number]): Piece {
  const failures = failuresIn(failedChecks(push)).map(({ id, message }) =>
    oneLine(message ? `${id} (${message})` : id, 160),
  );
  const result =
    push.state === "red"
      ? `Then this failed: ${listSome(failures, 2) || "no cause in the log"}`
      : push.state === "green"
        ? "Then CI passed."
        : "Lateral has not seen it run.";
  const heading = `### ${shortSha(push.sha)} ${redactedLine(push.title, 100)}\n${result}`;
  const diff = showHunks(hunksOf(changes ?? []));
  return diff ? quoted(heading, diff, "diff") : { size: heading.length, write: () => heading };
}
