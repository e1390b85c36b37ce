import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { BUILD_SCRIPT, BUILT, buildBundles, COMPILE_CACHE, DIST } from "../support/bundles.ts";

export type Run = SpawnSyncReturns<string>;

export interface Bundle {
  /** Holds a copy of the bundles, and is where commands run. */
  folder: string;
  cli: string;
  build(...args: string[]): Run;
  lateral(args: string[], input?: string | Buffer): Run;
  /** Runs a bash script in which `lateral` is the bundle. */
  shell(script: string): Run;
  /** Writes a file into the folder, and returns its name. */
  file(name: string, content: string | Buffer): string;
}

/** The real bundles, for the tests of one file. */
export function useBundle(): Bundle {
  const folder = mkdtempSync(join(tmpdir(), "lateral-cli-"));
  const cli = join(DIST, "cli.js");
  const build = [BUILD_SCRIPT, "--outdir", join(folder, "dist"), "--only", BUILT];
  const env = { ...process.env, ...COMPILE_CACHE, CLI: cli };
  const options = { cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 26 } as const;
  beforeAll(async () => {
    await buildBundles();
    cpSync(DIST, join(folder, "dist"), { recursive: true });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return {
    folder,
    cli,
    build: (...args) => spawnSync(process.execPath, [...build, ...args], options),
    lateral: (args, input) => spawnSync(process.execPath, [cli, ...args], { ...options, input }),
    shell: (script) =>
      spawnSync(
        "bash",
        ["-o", "pipefail", "-c", `lateral() { "$0" "$CLI" "$@"; }\n${script}`, process.execPath],
        options,
      ),
    file(name, content) {
      writeFileSync(join(folder, name), content);
      return name;
    },
  };
}
