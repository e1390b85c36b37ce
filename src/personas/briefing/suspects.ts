import { failuresIn } from "../../core/history.ts";
import { isDocumentationPath, isTestPath } from "../../core/paths.ts";
import type { Dossier } from "../../core/task.ts";
import { unique } from "../../core/text.ts";
import { placesInLogs, subjectOf } from "../../logs/places.ts";
import type { CodeIndex } from "./code-index.ts";
import { type Hunk, hunksOf } from "./hunks.ts";
import type { Passage } from "./passages.ts";

const MOST_FAILURES = 10;
const MOST_FOCUSES = 4;
const HOPS = 4;
const HOPS_THAT_OPEN_FILES = 2;
/** What each clue adds to a passage's suspicion. A failing test or a frame of the stack has 1. */
const CLUE = { changed: 0.03, attempted: 0.3, namedLikeTest: 0.3, fileInLog: 0.08, fileOfTest: 0.04 };
/** What multiplies it. A test that passes and a test's helper are seldom what has to change. */
const FACTOR = { perCall: 0.6, changed: 3, aside: 0.2, wholeFile: 0.3 };

export interface Suspect extends Passage {
  score: number;
  /** Where to look if it is too long to show whole. */
  focus: number[];
}

/**
 * The code that most likely has to change. Suspicion starts at the failing tests and the stack's frames, passes along
 * the names that they use, and counts for more where the pull request and its attempts have been.
 */
export async function findSuspects(dossier: Dossier, index: CodeIndex, paths: string[]): Promise<Suspect[]> {
  const places = placesInLogs(dossier.failed, paths);
  const tests = failuresIn(dossier.failed)
    .slice(0, MOST_FAILURES)
    .flatMap(({ test }) => test ?? []);
  const leaves = tests.flatMap((test) => test.replace(/\[.*/s, "").split(/::| > |[/.#]/));
  const changes = hunksOf(dossier.diff);
  const attempts = hunksOf(dossier.pushes.flatMap((push) => push.changes ?? []));
  await index.open([...places.map(({ path }) => path), ...index.homesOf(leaves)]);
  const touched = [...attempts, ...changes].map(({ path }) => path);
  await index.open(touched.filter((path) => !isTestPath(path) && !isDocumentationPath(path)));

  const [changeIn, attemptIn] = [finderOf(changes), finderOf(attempts)];
  const framesIn = ({ path, from, to }: Passage): number[] =>
    places.flatMap(({ line, ...place }) =>
      place.path === path && line && from <= line && line <= to ? line : [],
    );
  const isFailing = ({ test }: Passage): boolean =>
    test !== undefined && (leaves.includes(test) || tests.some((name) => ` ${name}`.endsWith(` ${test}`)));
  const start = (one: Passage): number =>
    !one.isFile && (framesIn(one).length > 0 || isFailing(one))
      ? 1
      : changeIn(one) && one.names[0]
        ? CLUE.changed
        : 0;
  const reach = await spread(new Map(index.passages.filter(start).map((one) => [one, start(one)])), index);

  const topic = new Set(wordsIn(tests.join(" ")));
  const subjects = new Set(places.map(({ path }) => subjectOf(path)));
  const named = new Set(places.flatMap(({ path, line }) => (line || isTestPath(path) ? [] : path)));
  return index.passages.flatMap((one) => {
    const [change, attempt, reached] = [changeIn(one), attemptIn(one), reach.get(one) ?? 0];
    const words = wordsIn(one.names.slice(0, 3).join(" "));
    const clues =
      reached +
      (CLUE.namedLikeTest * words.filter((word) => topic.has(word)).length) / Math.max(2, words.length) +
      (named.has(one.path) ? CLUE.fileInLog : subjects.has(subjectOf(one.path)) ? CLUE.fileOfTest : 0) +
      (attempt ? CLUE.attempted : 0);
    const isAside = reached < 1 && (one.test !== undefined || isTestPath(one.path));
    const factor = (change && !one.test ? FACTOR.changed : 1) * (isAside ? FACTOR.aside : 1);
    const score = clues * factor * (one.isFile ? FACTOR.wholeFile : 1);
    const focus = unique([...framesIn(one), ...[attempt, change].flatMap((hunk) => hunk?.from ?? [])]);
    return score > 0 ? { ...one, score, focus: focus.slice(0, MOST_FOCUSES) } : [];
  });
}

/** Passes suspicion on to the passages that the suspected ones name. */
async function spread(reach: Map<Passage, number>, index: CodeIndex): Promise<Map<Passage, number>> {
  for (let hop = 0, frontier = [...reach.keys()]; hop < HOPS; hop++) {
    const used = new Map<string, number>();
    for (const one of frontier.sort((a, b) => (reach.get(b) ?? 0) - (reach.get(a) ?? 0))) {
      const words =
        one.lines
          .slice(one.from - 1, one.to)
          .join("\n")
          .match(/[\w$]{3,}/g) ?? [];
      for (const word of words) if (!used.has(word)) used.set(word, reach.get(one) ?? 0);
    }
    if (hop < HOPS_THAT_OPEN_FILES) await index.open(index.homesOf([...used.keys()]));
    const bearers = Map.groupBy(
      index.passages.flatMap((one) => (one.test ? [] : one.names.map((name) => ({ name, one })))),
      ({ name }) => name,
    );
    frontier = [];
    for (const [name, suspicion] of used) {
      const namesakes = bearers.get(name) ?? [];
      const share = (suspicion * FACTOR.perCall) / Math.sqrt(namesakes.length);
      for (const { one } of namesakes.filter((it) => share > (reach.get(it.one) ?? 0))) {
        reach.set(one, share);
        frontier.push(one);
      }
    }
  }
  return reach;
}

function finderOf(hunks: Hunk[]): (passage: Passage) => Hunk | undefined {
  const byPath = Map.groupBy(hunks, ({ path }) => path);
  return ({ path, from, to }) => byPath.get(path)?.find((hunk) => hunk.from <= to && from <= hunk.to);
}

/** `parse`, `http` and `date` of `TestParseHTTPDate` and of `parse_http_date`. */
function wordsIn(name: string): string[] {
  const words = name.match(/[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]+\d*/g) ?? [];
  return unique(words.map((word) => word.toLowerCase())).filter((word) => !/^tests?$/.test(word));
}
