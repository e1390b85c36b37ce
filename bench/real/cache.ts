import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

export const DEFAULT_CACHE: string = join(import.meta.dirname, "../../.cache/real");

export function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A name that changes whenever what it stands for does. */
export function keyOf(name: string, inputs: unknown): string {
  return `${name}-${sha256(JSON.stringify(inputs)).slice(0, 12)}`;
}

/** Gives a folder of the cache, and fills it first if it is new. A folder that was not finished is never used. */
export function cachedFolder(cache: string, key: string, fill: (folder: string) => void): string {
  const folder = join(cache, key);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const unfinished = mkdtempSync(`${folder}.unfinished-`);
  try {
    fill(unfinished);
    renameSync(unfinished, folder);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
  return folder;
}
