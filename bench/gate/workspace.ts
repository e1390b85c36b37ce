import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Files } from "./project.ts";

export const ROOT: string = join(import.meta.dirname, "../..");
const TIME_LIMIT_MS = 15 * 60_000;

export interface Run {
  /** Null if the command did not start, or did not end by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export function run([program = "", ...args]: string[], cwd: string): Run {
  // The samples run on the Node that runs the benchmark.
  const env = { ...process.env, PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}` };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    timeout: TIME_LIMIT_MS,
  });
  return { status, stdout: stdout ?? "", stderr: error?.message ?? stderr };
}

/** A sample project's Git repository, in a folder that the caller removes. */
export class Workspace {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
    mkdirSync(folder);
    this.git("init", "--initial-branch=main");
    writeFileSync(join(folder, ".git/info/exclude"), "node_modules\n");
  }

  git(...args: string[]): string {
    const settings = ["user.name=Benchmark", "user.email=benchmark@example.com", "commit.gpgsign=false"];
    const { status, stdout, stderr } = run(
      ["git", ...settings.flatMap((setting) => ["-c", setting]), ...args],
      this.folder,
    );
    if (status !== 0) throw new Error(`git ${args.join(" ")} failed: ${stderr}`);
    return stdout;
  }

  /** Leaves exactly these files, and nothing that an earlier run built. */
  lay(files: Files): void {
    for (const name of readdirSync(this.folder)) {
      if (name !== ".git") rmSync(join(this.folder, name), { recursive: true });
    }
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), text);
    }
    if ("vitest.config.ts" in files) {
      mkdirSync(join(this.folder, "node_modules"));
      for (const name of ["vitest", "typescript"]) {
        symlinkSync(join(ROOT, "node_modules", name), join(this.folder, "node_modules", name));
      }
    }
    this.git("add", "--all");
  }

  commit(files: Files): void {
    this.lay(files);
    this.git("commit", "--message", "Change the sample");
  }
}
