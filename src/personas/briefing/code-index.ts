import type { Sha } from "../../core/history.ts";
import { isDocumentationPath, isTestPath } from "../../core/paths.ts";
import type { RepoReader } from "../../core/ports.ts";
import { unique } from "../../core/text.ts";
import { isGenerated, subjectOf } from "../../logs/places.ts";
import { type Passage, passagesOf } from "./passages.ts";

const MOST_FILES_AT_ONCE = 12;
const MOST_INDEXED_CHARS = 30_000_000;
/** A name that more files share says nothing about which one is meant. */
const MOST_NAMESAKES = 2;
const DEFINITION = /\b(?:def|class|fn|func(?: \([^)\n]{1,80}\))?|function|fun|struct|type|const) (\w{3,80})/g;

/** The passages of the files opened so far, and the way to more. */
export interface CodeIndex {
  passages: Passage[];
  /** Opens the first few that are not open yet. */
  open(paths: string[]): Promise<void>;
  /** The files that define these names, or are named so. */
  homesOf(names: string[]): string[];
}

export async function indexCode(reader: RepoReader, commit: Sha, paths: string[]): Promise<CodeIndex> {
  const isWanted = (path: string): boolean => !isGenerated(path) && !isDocumentationPath(path);
  const homes = Map.groupBy(
    paths.filter((path) => isWanted(path) && !isTestPath(path)),
    subjectOf,
  );
  let size = 0;
  try {
    for await (const { path, text } of reader.texts(commit, isWanted)) {
      size += text.length;
      if (size > MOST_INDEXED_CHARS) break;
      for (const [, name = ""] of text.matchAll(DEFINITION)) {
        const known = homes.get(name) ?? [];
        if (known.length <= MOST_NAMESAKES && !known.includes(path)) homes.set(name, [...known, path]);
      }
    }
  } catch {
    // The logs and the diff still lead to files, and a persona can search for the rest.
  }

  const opened = new Set<string>();
  const passages: Passage[] = [];
  return {
    passages,
    homesOf: (names) =>
      names
        .map((name) => homes.get(name) ?? [])
        .filter(({ length }) => length <= MOST_NAMESAKES)
        .flat(),
    async open(wanted) {
      const fresh = unique(wanted).filter((path) => !opened.has(path) && !isGenerated(path));
      for (const path of fresh.slice(0, MOST_FILES_AT_ONCE)) {
        opened.add(path);
        const file = await reader.read(commit, path);
        for (const passage of file.kind === "text" ? await passagesOf(path, file.text) : [])
          passages.push(passage);
      }
    },
  };
}
