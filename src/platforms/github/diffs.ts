import { z } from "zod";
import type { FileDiff } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { shortHash } from "../../core/text.ts";
import { type Api, orNullOn } from "./api.ts";

/** GitHub lists no more files than this in a comparison. */
const MOST_FILES = 300;

const comparisonSchema = z.object({
  merge_base_commit: z.object({ sha: z.string() }),
  files: z
    .array(
      z.object({
        filename: z.string(),
        status: z.string(),
        sha: z.string().nullable(),
        patch: z.string().optional(),
      }),
    )
    .default([]),
});

export interface Comparison {
  mergeBase: Sha;
  files: FileDiff[];
  /** The same for two heads that make the same change, as before and after a rebase. */
  diffId: string | null;
}

/** Null when a commit is gone, as after an old force-push, or the two share no history. */
export async function compare(api: Api, from: string, to: Sha): Promise<Comparison | null> {
  // One commit a page: the files come with the first page whatever its size.
  const params = { basehead: `${from}...${to}`, per_page: 1 };
  const reply = await orNullOn([404, 422], api.get("/compare/{basehead}", params, comparisonSchema));
  if (reply === null) return null;
  const changedLines = (patch: string): string[] => patch.split("\n").filter((line) => /^[+-]/.test(line));
  const essence = reply.files.map(({ filename, status, sha, patch }) => [
    filename,
    status,
    patch ? changedLines(patch) : sha,
  ]);
  return {
    mergeBase: reply.merge_base_commit.sha,
    files: reply.files.map(({ filename, status, patch }) => ({
      path: filename,
      status: status === "added" || status === "removed" || status === "renamed" ? status : "modified",
      hunks: patch ?? null,
    })),
    diffId: reply.files.length < MOST_FILES ? shortHash(JSON.stringify(essence)) : null,
  };
}
