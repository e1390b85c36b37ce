import { execFileSync, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll } from "vitest";

const BUILD = fileURLToPath(new URL("../../scripts/build.ts", import.meta.url));

export type Run = SpawnSyncReturns<string>;

export interface Bundle {
  /** Holds the bundle, far from any node_modules, and is where commands run. */
  folder: string;
  build(...args: string[]): Run;
  lateral(args: string[], input?: string | Buffer): Run;
  /** Runs a bash script in which `lateral` is the bundle. */
  shell(script: string): Run;
  /** Writes a file into the folder, and returns its name. */
  file(name: string, content: string | Buffer): string;
}

/** Builds the real bundles for the tests of one file. */
export function useBundle(): Bundle {
  const folder = mkdtempSync(join(tmpdir(), "lateral-cli-"));
  const cli = join(folder, "dist", "cli.js");
  const build = [BUILD, "--outdir", join(folder, "dist"), "--only", "cli"];
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 } as const;
  beforeAll(() => void execFileSync(process.execPath, build));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return {
    folder,
    build: (...args) => spawnSync(process.execPath, [...build, ...args], options),
    lateral: (args, input) => spawnSync(process.execPath, [cli, ...args], { ...options, input }),
    shell: (script) =>
      spawnSync(
        "bash",
        ["-o", "pipefail", "-c", `lateral() { "$0" "$CLI" "$@"; }\n${script}`, process.execPath],
        {
          ...options,
          env: { ...process.env, CLI: cli },
        },
      ),
    file(name, content) {
      writeFileSync(join(folder, name), content);
      return name;
    },
  };
}
