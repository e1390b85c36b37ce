import { distance } from "fastest-levenshtein";
import type { FileChange, ReadFile } from "../core/change.ts";
import { repositoryPath } from "../core/change.ts";
import { oneLine } from "../core/text.ts";
import { redact } from "../redact/redact.ts";
import type { Edit } from "./reply.ts";

const LONGEST_HINT = 200;
export const CHANGES_NOTHING = "the edits change nothing";

export type EditResult = { ok: true; changes: FileChange[] } | { ok: false; problem: string };

/** Applies edits in order, each to the result of those before it. A problem is worded for the persona to fix. */
export async function applyEdits(edits: Edit[], read: ReadFile): Promise<EditResult> {
  const changes = new Map<string, FileChange>();
  for (const [index, edit] of edits.entries()) {
    const fail = (problem: string): EditResult => ({
      ok: false,
      problem: `edit ${index + 1} (${oneLine(edit.path, 100)}): ${problem}`,
    });
    const path = repositoryPath(edit.path);
    if (path === null) return fail("the path must name a file inside the repository, relative to its root");
    let change = changes.get(path);
    if (!change) {
      const file = await read(path);
      if (file.kind === "unreadable") return fail(`it cannot be edited, as ${file.reason}`);
      const before = file.kind === "text" ? file.text : null;
      change = { path, before, after: before, executable: file.kind === "text" && file.executable };
      if (file.kind === "text" && file.encoding) change.encoding = file.encoding;
    }
    const tooWide = change.encoding && /[\u0100-\u{10ffff}]/u.exec(edit.replace ?? "");
    if (tooWide) {
      const character = JSON.stringify(tooWide[0]);
      return fail(`the file is not UTF-8, so it cannot hold ${character}; use ASCII or an escape sequence`);
    }
    const result = applyEdit(change.after, edit);
    if ("problem" in result) return fail(result.problem);
    changes.set(path, { ...change, after: result.text });
  }
  const changed = [...changes.values()].filter(({ before, after }) => before !== after);
  const clash = changed.find(({ path }) => changed.some((other) => other.path.startsWith(`${path}/`)));
  if (clash) return { ok: false, problem: `${clash.path} cannot be both a file and a folder` };
  if (changed.length === 0) return { ok: false, problem: CHANGES_NOTHING };
  return { ok: true, changes: changed.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

function applyEdit(
  text: string | null,
  { search, replace }: Edit,
): { text: string | null } | { problem: string } {
  if (replace !== null && (replace.includes("\0") || !replace.isWellFormed())) {
    return { problem: "`replace` must be plain text" };
  }
  if (text === null) {
    if (search === "" && replace !== null) return { text: replace };
    return { problem: "there is no such file; an empty `search` creates one" };
  }
  if (replace === null) return { text: null };
  if (search === "" && text !== "") {
    return { problem: "the file exists, so `search` must hold the exact text to replace" };
  }
  // Personas see every file with plain newlines, whatever it has.
  const withCrlf = (part: string): string => part.replace(/\r?\n/g, "\r\n");
  const crlf = text.includes("\r\n") && text.includes(withCrlf(search));
  const [from, to] = crlf ? [withCrlf(search), withCrlf(replace)] : [search, replace];
  const at = text.indexOf(from);
  if (at === -1) {
    const advice = "copy it exactly from the file as it is now, without line numbers, as plain text";
    return { problem: `\`search\` is not in the file; ${advice}${nearMiss(text, search)}` };
  }
  if (text !== "" && text.includes(from, at + 1)) {
    return { problem: "`search` matches more than once; include more of the lines around it" };
  }
  return { text: text.slice(0, at) + to + text.slice(at + from.length) };
}

/** Points at the line that was probably meant, since a model that is only told "no" tends to repeat itself. */
function nearMiss(text: string, search: string): string {
  const wrong = search.split(/\r?\n/).find((line) => !text.includes(line));
  if (wrong === undefined || wrong.length > LONGEST_HINT) return "";
  const lines = redact(text)
    .split(/\r?\n/)
    .filter((line) => line.length <= LONGEST_HINT);
  const gaps = lines.map((line) => distance(line.trim(), wrong.trim()));
  const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
  if (least > wrong.trim().length / 2) return "";
  return `; the file has ${JSON.stringify(lines[gaps.indexOf(least)])}, not ${JSON.stringify(redact(wrong))}`;
}
