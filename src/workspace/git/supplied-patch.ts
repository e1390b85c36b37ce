import { posix } from "node:path";
import { parsePatch } from "diff";
import type { Listing } from "./store.ts";

const NO_FILE = "/dev/null";
const ENCODING_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
const NAMES = String.raw`--- [^\n]*\n\+\+\+ [^\n]*\n`;
const GIT_HEADER = String.raw`diff --git [^\n]*\n(?:(?:old|new|deleted|copy|rename|(?:dis)?similarity|index) [^\n]*\n){0,9}`;
const HEADER = new RegExp(String.raw`(?<=^|\n)(${GIT_HEADER}(?:${NAMES})?|${NAMES}(?=@@ ))`);
/** With `--no-prefix`, the first line has one name twice, or the very name that is renamed. */
const NO_PREFIX = /^diff --git (.{1,4096}) (?:\1\n|(.{1,4096})\n(?:.*\n){1,3}(?:rename|copy) from \1\n)/;

/** One file's part of a patch. Its text has one character for each byte. */
export interface Section {
  header: string;
  body: string;
  /** The old name and the new, as the patch spells them. */
  names: string[];
  /** The start of the old contents' id, where git made the patch. */
  blob: string | undefined;
}

/** Where the names lead: `strip` leading folders come off, and `folder` goes in front. */
export interface Place {
  strip: number;
  folder: string;
}

/** Undoes what saving the patch did to it. The text has one character for each byte. */
export function patchText(patch: Uint8Array): string {
  const encoding = ENCODING_BY_MARK[Buffer.from(patch.subarray(0, 2)).toString("hex")];
  const bytes = Buffer.from(encoding ? new TextDecoder(encoding).decode(patch) : patch);
  let text = bytes.toString("latin1").replace(/^\xef\xbb\xbf/, "");
  if (!text.endsWith("\n"))
    text = text.replace(/\r$/, "") + (text[text.lastIndexOf("\n") - 1] === "\r" ? "\r\n" : "\n");
  if (HEADER.exec(text)?.[0].endsWith("\r\n")) text = text.replaceAll("\r\n", "\n");
  // An empty line ends a binary patch, and editors trim it.
  return text.includes("\nGIT binary patch") ? `${text}\n` : text;
}

/** The sections of each commit. A patch that names no commit is one. */
export function commitsIn(text: string): Section[][] {
  const commits = text.split(/(?<=\n)(?=(?:From|commit) [\da-f]{40})/).map((commit) => {
    const [, ...pieces] = commit.split(HEADER);
    return pieces.flatMap((header, at) => (at % 2 ? [] : sectionOf(header, pieces[at + 1] ?? "")));
  });
  return commits.filter((sections) => sections.length > 0);
}

function sectionOf(header: string, body: string): Section {
  const names = namesIn(Buffer.from(header, "latin1").toString());
  return { header, body, names, blob: /\nindex ([\da-f]+)\.\./.exec(header)?.[1] };
}

function namesIn(header: string): string[] {
  const [, from, to = from] = NO_PREFIX.exec(header) ?? [];
  try {
    const [file] = parsePatch(from === undefined ? header : `--- ${from}\n+++ ${to}\n`);
    return [file?.oldFileName ?? NO_FILE, file?.newFileName ?? NO_FILE];
  } catch {
    // Git will say what is wrong with this header.
    return [];
  }
}

export function targetOf({ names }: Section): string {
  return names.findLast((name) => name !== NO_FILE) ?? "";
}

export function pathsOf({ names }: Section, { strip, folder }: Place): string[] {
  return names
    .filter((name) => name !== NO_FILE)
    .map((name) => posix.join(folder, name.split("/").slice(strip).join("/")));
}

/** The place where the tree has most of the files that the patch changes, and else the customary one. */
export function placeOf(sections: Section[], subfolder: string, { entries }: Listing): Place {
  const isGits = sections.some(({ header }) => header.startsWith("diff --git "));
  const customary = sections.every(hasPrefix) ? 1 : 0;
  const strips = isGits ? [customary] : [customary, 1 - customary];
  // As in `git apply`, a plain diff's names start in the current folder and git's own at the root.
  const folders = isGits ? ["", subfolder] : [subfolder, ""];
  const changed = sections.filter(
    ({ header, body }) => !header.includes("\nnew file ") && !body.startsWith("@@ -0,0 "),
  );
  const fit = (place: Place): number =>
    changed.reduce((sum, section) => {
      const [entry] = pathsOf(section, place).flatMap((path) => entries.get(path) ?? []);
      return sum + (entry ? 1 : 0) + (section.blob && entry?.sha.startsWith(section.blob) ? 1 : 0);
    }, 0);
  return strips
    .flatMap((strip) => folders.map((folder) => ({ strip, folder })))
    .reduce((best, place) => (fit(place) > fit(best) ? place : best));
}

/** A first folder that both names share, as in `diff -u src/a.orig src/a`, is part of the path. */
function hasPrefix(section: Section): boolean {
  const { header, names } = section;
  if (header.startsWith("diff --git ")) return !NO_PREFIX.test(header);
  const [prefix] = /^[^/]+\//.exec(targetOf(section)) ?? [];
  if (prefix === undefined) return false;
  if (names.includes(NO_FILE)) return /^[ab.]\//.test(prefix);
  return prefix === "./" || !names.every((name) => name.startsWith(prefix));
}
