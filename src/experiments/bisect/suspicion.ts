import { isDocumentationPath } from "../../core/paths.ts";
import type { Dossier } from "../../core/task.ts";
import { failureText, placesInLogs, subjectOf } from "../../logs/places.ts";
import type { Part } from "./parts.ts";

/** Scores how much the logs and the author's attempts point at the hunk that a part is in. */
export function suspicionMeter(dossier: Dossier, paths: string[]): (part: Part) => number {
  const places = placesInLogs(dossier.failed, paths);
  const subjects = new Set(places.map(({ path }) => subjectOf(path)));
  const wordsInLogs = namesIn(failureText(dossier.failed));
  const attempts = Map.groupBy(
    dossier.pushes.filter(({ push }) => push.state === "red").flatMap(({ changes }) => changes ?? []),
    ({ path }) => path,
  );

  return ({ file: { path, status }, hunk }) => {
    const here = places.filter((place) => place.path === path);
    const inHunk = here.some(
      ({ line }) => line !== null && line >= hunk.newStart && line < hunk.newStart + hunk.newLines,
    );
    const sharedNames = namesIn(hunk.lines.join("\n")).intersection(wordsInLogs).size;
    const added = hunk.lines.filter((line) => line.startsWith("+") && line.trim().length > 8);
    const reworked = (attempts.get(path) ?? []).some(({ hunks }) =>
      added.some((line) => hunks?.includes(line)),
    );
    return (
      (inHunk ? 4 : 0) +
      (here.length > 0 ? 2 : isDocumentationPath(path) ? -10 : 0) +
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
