import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { inject } from "vitest";

const shared: string = inject("sharedFolder");

export const BUILD_SCRIPT: string = join(import.meta.dirname, "../../scripts/build.ts");
export const BUILT: string = "cli,index,action";
/** Holds the bundles of the source as it is now, far from any node_modules, once `buildBundles` has resolved. */
export const DIST: string = join(shared, "dist");
/** Spares each start of a bundle most of its compiling. */
export const COMPILE_CACHE = { NODE_COMPILE_CACHE: join(shared, "compiled") };

/** The first test that asks builds them for the whole run, and the others wait for it. */
export async function buildBundles(): Promise<void> {
  const ended = join(shared, "build-ended");
  const isFirst = mkdirSync(DIST, { recursive: true }) !== undefined;
  if (isFirst) {
    const args = [BUILD_SCRIPT, "--outdir", DIST, "--only", BUILT];
    await promisify(execFile)(process.execPath, args).finally(() => writeFileSync(ended, ""));
  }
  while (!existsSync(ended)) await sleep(50);
}
