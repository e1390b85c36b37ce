import { failuresIn } from "../../core/history.ts";
import { isDocumentationPath, isTestPath } from "../../core/paths.ts";
import type { RepoReader } from "../../core/ports.ts";
import type { Dossier } from "../../core/task.ts";
import { unique } from "../../core/text.ts";
import { isGenerated, placesInLogs, subjectOf } from "../../logs/places.ts";
import { linesOf } from "../excerpts.ts";
import { type Hunk, hunksOf } from "./hunks.ts";
import { type Passage, passagesOf } from "./passages.ts";

const MOST_FILES_EACH_HOP = 12;
const MOST_INDEXED_CHARS = 30_000_000;
const MOST_FAILURES = 10;
const MOST_FOCUSES = 4;
const HOPS = 4;
/** How much of a passage's suspicion passes to what it calls. */
const PER_HOP = 0.6;
const DEFINITION = /\b(?:def|class|fn|func(?: \([^)\n]{1,80}\))?|function|fun|struct|type|const) (\w{3,80})/g;

export interface Suspect extends Passage {
  /** Its file's lines, redacted. */
  lines: string[];
  score: number;
  /** Where to look if it is too long to show whole. */
  focus: number[];
}

/**
 * The code that most likely has to change, best first. Suspicion starts at the failing tests and the stack's frames,
 * passes along the names that they use, and counts for more where the pull request and its attempts have been.
 */
export async function findSuspects(
  dossier: Dossier,
  reader: RepoReader,
  paths: string[],
): Promise<Suspect[]> {
  const { failed, tree } = dossier;
  const places = placesInLogs(failed, paths);
  const changed = hunksOf(dossier.diff);
  const attempted = hunksOf(dossier.pushes.flatMap(({ changes }) => changes ?? []));
  const failures = failuresIn(failed).slice(0, MOST_FAILURES);
  const topic = new Set(wordsIn(failures.map(({ test }) => test ?? "").join(" ")));
  const homes = await definitionsIn(dossier, reader, paths);

  const all: Suspect[] = [];
  const opened = new Set<string>();
  async function open(wanted: string[]): Promise<void> {
    const fresh = unique(wanted).filter((path) => !opened.has(path) && !isGenerated(path));
    for (const path of fresh.slice(0, MOST_FILES_EACH_HOP)) {
      opened.add(path);
      const file = await reader.read(tree.commit, path);
      if (file.kind !== "text") continue;
      const lines = linesOf(file.text);
      for (const passage of await passagesOf(path, file.text, lines))
        all.push({ ...passage, lines, score: 0, focus: [] });
    }
  }
  const leaves = failures.flatMap(({ test }) => test?.replace(/\[.*/s, "").split(/::| > |[/.#]/) ?? []);
  await open([...places.map(({ path }) => path), ...leaves.flatMap((leaf) => homes.get(leaf) ?? [])]);
  const touched = [...attempted, ...changed].map(({ path }) => path);
  await open(touched.filter((path) => !isTestPath(path) && !isDocumentationPath(path)));

  const reach = new Map<Suspect, number>();
  for (const one of all) {
    one.focus = places.flatMap(({ path, line }) =>
      path === one.path && line && one.from <= line && line <= one.to ? line : [],
    );
    const isFailing =
      one.test &&
      (leaves.includes(one.test) ||
        failures.some(({ test }) => test?.endsWith(` ${one.test}`) || test === one.test));
    if (one.focus.length > 0 || isFailing) reach.set(one, 1);
  }
  for (let hop = 0, frontier = [...reach.keys()]; hop < HOPS; hop++) {
    const used = new Map<string, number>();
    for (const one of frontier)
      for (const word of textOf(one).match(/[\w$]{3,}/g) ?? [])
        used.set(word, Math.max(used.get(word) ?? 0, reach.get(one) ?? 0));
    const names = [...used.keys()].sort((a, b) => (used.get(b) ?? 0) - (used.get(a) ?? 0));
    if (hop < 2)
      await open(
        names
          .map((name) => homes.get(name) ?? [])
          .filter(({ length }) => length <= 2)
          .flat(),
      );
    const bearers = Map.groupBy(
      all.filter(({ test }) => !test).flatMap((one) => one.names.map((name) => ({ name, one }))),
      ({ name }) => name,
    );
    frontier = names.flatMap((name) => {
      const namesakes = bearers.get(name) ?? [];
      const share = ((used.get(name) ?? 0) * PER_HOP) / Math.sqrt(namesakes.length);
      return namesakes.flatMap(({ one }) =>
        share > (reach.get(one) ?? 0) && reach.set(one, share) ? one : [],
      );
    });
  }

  const subjects = new Set(places.map(({ path }) => subjectOf(path)));
  const named = new Set(places.flatMap(({ path, line }) => (line || isTestPath(path) ? [] : path)));
  const [changedIn, attemptedIn] = [changed, attempted].map((hunks) =>
    Map.groupBy(hunks, ({ path }) => path),
  );
  for (const one of all) {
    const isIn = ({ from, to }: Hunk): boolean => from <= one.to && one.from <= to;
    const [change, attempt] = [changedIn?.get(one.path)?.find(isIn), attemptedIn?.get(one.path)?.find(isIn)];
    const own = reach.get(one) ?? 0;
    // A test that passes, and a test's helper, are seldom what has to change.
    const isAside = own < 1 && (one.test !== undefined || isTestPath(one.path));
    const words = wordsIn(one.names.slice(0, 3).join(" "));
    const likeness = words.filter((word) => topic.has(word)).length / Math.max(2, words.length);
    const nearness = named.has(one.path) ? 0.08 : subjects.has(subjectOf(one.path)) ? 0.04 : 0;
    const evidence =
      own + 0.3 * likeness + nearness + (attempt ? 0.3 : 0) + (change && one.names.length > 0 ? 0.03 : 0);
    one.score = evidence * (change && !one.test ? 3 : 1) * (isAside ? 0.2 : 1);
    one.focus = unique([...one.focus, ...[attempt, change].flatMap((hunk) => hunk?.from ?? [])]).slice(
      0,
      MOST_FOCUSES,
    );
  }
  return all.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

export function textOf({ lines, from, to }: Suspect): string {
  return lines.slice(from - 1, to).join("\n");
}

/** `parse`, `http` and `date` of `TestParseHTTPDate` and of `parse_http_date`. */
function wordsIn(name: string): string[] {
  const words = name.match(/[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]+\d*/g) ?? [];
  return unique(words.map((word) => word.toLowerCase())).filter((word) => !/^tests?$/.test(word));
}

/** The files that define each name, or are named so. */
async function definitionsIn(
  { tree }: Dossier,
  reader: RepoReader,
  paths: string[],
): Promise<Map<string, string[]>> {
  const isWanted = (path: string): boolean => !isGenerated(path) && !isDocumentationPath(path);
  const homes = Map.groupBy(
    paths.filter((path) => isWanted(path) && !isTestPath(path)),
    subjectOf,
  );
  let size = 0;
  for await (const { path, text } of reader.texts(tree.commit, isWanted)) {
    size += text.length;
    if (size > MOST_INDEXED_CHARS) break;
    for (const [, name = ""] of text.matchAll(DEFINITION)) {
      const known = homes.get(name) ?? [];
      if (known.length < 3 && !known.includes(path)) homes.set(name, [...known, path]);
    }
  }
  return homes;
}
