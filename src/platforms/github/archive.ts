import { once } from "node:events";
import type { Sha } from "../../core/history.ts";
import type { Hit } from "../../core/ports.ts";
import type { Api } from "./api.ts";

const MAX_DOWNLOAD_BYTES = 300_000_000;
const MAX_TEXT_BYTES = 100_000_000;
const MOST_HITS = 100;
const MOST_HITS_PER_FILE = 5;

/** A commit's text files, in memory only. */
export interface Archive {
  files: { path: string; bytes: Buffer }[];
  complete: boolean;
}

/** GitHub's code search knows only the default branch, so searching a commit takes its tarball: one request. */
export async function loadArchive(api: Api, at: Sha, maxFileBytes: number): Promise<Archive> {
  const { Parser } = await import("tar");
  const archive: Archive = { files: [], complete: true };
  let kept = 0;
  const parser = new Parser({
    filter: (_, entry) => entry.size <= maxFileBytes && kept <= MAX_TEXT_BYTES,
    onReadEntry: (entry) => {
      const chunks: Buffer[] = [];
      entry.on("data", (chunk: Buffer) => chunks.push(chunk));
      entry.on("end", () => {
        const bytes = Buffer.concat(chunks);
        if (entry.type !== "File" || bytes.includes(0)) return;
        kept += bytes.length;
        archive.files.push({ path: entry.path.slice(entry.path.indexOf("/") + 1), bytes });
      });
    },
  });
  const parsed = once(parser, "end").catch(() => {
    archive.complete = false;
  });
  let downloaded = 0;
  for await (const chunk of await api.stream("/tarball/{ref}", { ref: at })) {
    downloaded += chunk.length;
    if (downloaded > MAX_DOWNLOAD_BYTES || kept > MAX_TEXT_BYTES) return { ...archive, complete: false };
    parser.write(Buffer.from(chunk));
  }
  parser.end();
  await parsed;
  return archive;
}

export function searchArchive(
  { files, complete }: Archive,
  text: string,
): { hits: Hit[]; complete: boolean } {
  const hits: Hit[] = [];
  let cut = false;
  for (const { path, bytes } of files) {
    if (hits.length >= MOST_HITS) return { hits, complete: false };
    if (!bytes.includes(text)) continue;
    const found = bytes
      .toString()
      .split("\n")
      .flatMap((line, index) => (line.includes(text) ? [{ path, line: index + 1, text: line }] : []));
    cut ||= found.length > MOST_HITS_PER_FILE;
    hits.push(...found.slice(0, MOST_HITS_PER_FILE));
  }
  return { hits, complete: complete && !cut };
}
