import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { inject, type TestContext } from "vitest";
import type { FileChange } from "../../src/core/change.ts";
import type { CommandRun, PatchedCommit, ShellRun } from "../../src/core/ports.ts";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import { findProgram } from "../../src/workspace/process/programs.ts";
import { type LocalWorkspace, openWorkspace, type WorkspaceOptions } from "../../src/workspace/workspace.ts";
import type { GitRepo } from "../support/git-repo.ts";

export const MODES = [
  "bubblewrap",
  "an old bubblewrap",
  "bubblewrap without overlays",
  "no sandbox",
] as const;
export type Mode = (typeof MODES)[number];
/** `npm run test:long` repeats the tests of copies and runs in the two modes that only old systems get. */
export const MODES_OF_THIS_RUN = MODES.filter(
  (mode) => ["bubblewrap", "no sandbox"].includes(mode) !== Boolean(inject("isLong")),
);

export const works = (program: string, ...args: string[]): boolean => spawnSync(program, args).status === 0;
const bubblewrapWorks = works("bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true");
export const lacks = (mode: Mode): boolean => mode !== "no sandbox" && !bubblewrapWorks;

export interface Opened extends LocalWorkspace {
  run(tree: PatchedCommit): Promise<CommandRun>;
  checkout: Checkout;
  /** Runs the head, or another commit, with these files replaced, and gives the log. */
  log(files?: Record<string, string | null>, commit?: string): Promise<string>;
}

export function environmentFor(mode: Mode, repo: GitRepo): NodeJS.ProcessEnv {
  const bins = [dirname(process.execPath), process.env.PATH];
  if (mode === "an old bubblewrap" || mode === "bubblewrap without overlays") {
    const old = `#!/bin/sh\ncase "$*" in *--overlay-src*) exit 1;; esac\nunset PWD\nexec ${findProgram("bwrap", "/", process.env)} "$@"`;
    bins.unshift(dirname(repo.write({ "../old/bwrap": { executable: old } }).path("../old/bwrap")));
  }
  if (mode === "bubblewrap without overlays")
    repo.write({ "../old/unshare": { executable: "#!/bin/sh\nexit 1" } });
  return { PATH: bins.join(delimiter), HOME: process.env.HOME };
}

/** A command that is a string is a script for `sh`. */
export async function openOn(
  { onTestFinished }: TestContext,
  mode: Mode,
  repo: GitRepo,
  command: string | string[],
  { cwd = "", env, ...options }: Partial<WorkspaceOptions> & { cwd?: string } = {},
): Promise<Opened> {
  const checkout = await openCheckout({ cwd: join(repo.root, cwd) });
  onTestFinished(() => checkout.close());
  const argv = typeof command === "string" ? ["sh", "-c", command] : command;
  const workspace = await openWorkspace(checkout, {
    command: argv,
    timeoutMs: 120_000,
    sandbox: mode !== "no sandbox",
    network: false,
    passEnv: [],
    sandboxPaths: [],
    env: { ...environmentFor(mode, repo), ...env },
    ...options,
  });
  onTestFinished(() => workspace.close());
  const run = (tree: PatchedCommit) => workspace.withCopy(tree, (copy) => copy.run(argv));
  async function log(files: Record<string, string | null> = {}, commit = checkout.head): Promise<string> {
    const changes = Object.entries(files).map(
      ([path, after]): FileChange => ({ path, before: "", after, executable: false }),
    );
    return readFileSync((await run({ commit, changes })).logPath, "utf8");
  }
  return { ...workspace, checkout, run, log };
}

export function shellOf({
  shell,
  checkout,
}: Opened): (line: string, changes?: FileChange[], stop?: AbortSignal) => Promise<ShellRun> {
  if (!shell) throw new Error("this workspace has no shell");
  return (line, changes = [], stop = new AbortController().signal) =>
    shell({ commit: checkout.head, changes }, line, { outputChars: 4_000, stop });
}

/** For a command line whose test reads all of stderr, where a missing sandbox would add its warning. */
export const WITHOUT_SANDBOX_WARNING = lacks("bubblewrap") ? ["--no-sandbox"] : [];
