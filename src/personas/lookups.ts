import { runInNewContext } from "node:vm";
import picomatch from "picomatch";
import { repositoryPath } from "../core/change.ts";
import { fileName } from "../core/paths.ts";
import { clip, fenced, oneLine } from "../core/text.ts";
import { isGenerated } from "../logs/places.ts";
import type { Draft } from "./draft.ts";
import { linesOf, numbered, quote, showLines } from "./excerpts.ts";

const CONTEXT_LINES = 3;
const HIT_CHARS = 200;
/** A model's pattern may take exponential time. */
const SEARCH_MS = 2_000;
const BATCH_CHARS = 1_000_000;

export interface Range {
  from?: number | null;
  to?: number | null;
}

/** A file or a part of it, with line numbers, or what lies in a folder. */
export async function read(draft: Draft, written: string, range: Range, maxChars: number): Promise<string> {
  const folder = folderOf(written);
  if (folder === null) return `### ${oneLine(written, 100)}\nThat is not a path inside the repository.`;
  const path = folder.slice(0, -1);
  const file = path === "" ? null : await draft.read(path);
  if (file?.kind === "text") {
    const lines = linesOf(file.text);
    const from = Math.max(1, range.from ?? 1);
    if (from > lines.length) return `### ${path}\nThe file ends at line ${lines.length}.`;
    return showLines(path, lines, from, Math.max(from, range.to ?? lines.length), maxChars);
  }
  const paths = await draft.paths();
  const inside = paths.filter((other) => other.startsWith(folder));
  if (inside.length > 0) return `### ${folder || "./"}\n${quote(inside.join("\n"), maxChars)}`;
  const namesakes = paths.filter((other) => other !== path && fileName(other) === fileName(path));
  const problem =
    file?.kind === "unreadable" ? `It cannot be shown, as ${file.reason}.` : "There is no such file.";
  return `### ${path}\n${problem}${namesakes[0] ? ` These exist:\n${quote(namesakes.join("\n"), maxChars)}` : ""}`;
}

/** The lines that hold the pattern as it is or match it as a regular expression, each among its neighbours. */
export async function search(
  draft: Draft,
  pattern: string,
  within: string,
  maxChars: number,
): Promise<string> {
  const heading = `### search ${oneLine(pattern, 100)}`;
  const folder = folderOf(within);
  if (folder === null) return `${heading}\nThat is not a path inside the repository.`;
  const isGlobbed = picomatch(folder.slice(0, -1) || "**", { dot: true, basename: !/\/./.test(folder) });
  const isWanted = (path: string): boolean =>
    folder === "" ? !isGenerated(path) : `${path}/`.startsWith(folder) || isGlobbed(path);

  const found: { path: string; lines: string[]; hits: number[] }[] = [];
  const matching = matcher(pattern);
  let [batch, size] = [[] as { path: string; text: string }[], 0];
  const look = (): void => {
    // Secrets are hidden before a hit counts, or a persona could spell one out.
    for (const at of matching(batch.map(({ text }) => text.replaceAll("\r\n", "\n")))) {
      const lines = linesOf(batch[at]?.text ?? "");
      const hits = matching(lines);
      if (hits.length > 0) found.push({ path: batch[at]?.path ?? "", lines, hits });
    }
    [batch, size] = [[], 0];
  };
  try {
    for await (const file of draft.texts(isWanted)) {
      batch.push(file);
      size += file.text.length;
      if (size > BATCH_CHARS) look();
      if (found.length * HIT_CHARS > maxChars) break;
    }
    look();
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return `${heading}\nThe pattern takes too long. Use a simpler one.`;
  }
  if (found.length === 0) return `${heading}\nNo match.`;

  const total = found.reduce((sum, { hits }) => sum + hits.length, 0);
  // Many hits are a list to choose from, and need no neighbours.
  const around = total * HIT_CHARS * 2 > maxChars ? 0 : CONTEXT_LINES;
  const each = Math.max(1, Math.floor(maxChars / (HIT_CHARS / 2) / found.length));
  const blocks = found.map(({ path, lines, hits }) => {
    const near = hits
      .slice(0, each)
      .flatMap((at) => Array.from({ length: 2 * around + 1 }, (_, by) => at - around + by));
    const shown = [...new Set(near)]
      .filter((at) => at in lines)
      .map((at) => numbered(clip(lines[at] ?? "", HIT_CHARS), at + 1));
    return [
      path,
      ...shown,
      ...(hits.length > each ? [`(${hits.length - each} more in this file)`] : []),
    ].join("\n");
  });
  const text = blocks.join("\n\n");
  return `${heading}\n${fenced(clip(text, maxChars))}${text.length > maxChars || found.length * HIT_CHARS > maxChars ? "\nThere may be more. Name a path." : ""}`;
}

/** With a slash at its end, and empty for the root. */
function folderOf(written: string): string | null {
  if (/^\.?\/?$/.test(written.trim())) return "";
  const path = repositoryPath(written.trim().replace(/\/$/, ""));
  return path && `${path}/`;
}

/** Gives the indexes of the texts that match. All calls together have one time limit. */
function matcher(pattern: string): (texts: string[]) => number[] {
  let shape: RegExp | undefined;
  try {
    shape = new RegExp(pattern.replace(/^\(\?i\)/, ""), pattern.startsWith("(?i)") ? "mi" : "m");
  } catch {
    // It is plain text, then.
  }
  let left = SEARCH_MS;
  return (texts) => {
    const find = () => texts.flatMap((text, at) => (text.includes(pattern) || shape?.test(text) ? at : []));
    const start = performance.now();
    const indexes: number[] = runInNewContext("find()", { find }, { timeout: Math.max(1, Math.ceil(left)) });
    left -= performance.now() - start;
    return indexes;
  };
}
