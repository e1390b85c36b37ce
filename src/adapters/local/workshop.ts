import { setMaxListeners } from "node:events";
import { mkdirSync, mkdtempSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { oneLine, unique } from "../../core/text.ts";
import { memoize } from "../memo.ts";
import { type Bench, writeChanges } from "./bench.ts";
import type { Checkout } from "./checkout.ts";
import { CopyBench } from "./copy-bench.ts";
import { changeBetween, storedVersion, versionIn } from "./file-change.ts";
import { foldersAbove, putFile, statOf, textOf } from "./files.ts";
import { findLeftovers } from "./leftovers.ts";
import { linkedFolders, nodeBlindSpots } from "./links.ts";
import { coverUserFiles, OverlayBench } from "./overlay-bench.ts";
import { Pool } from "./pool.ts";
import { findProgram, pathFolders, requireProgram } from "./programs.ts";
import { findSites, pythonBlindSpots, unredirected } from "./python.ts";
import { openSandbox } from "./sandbox.ts";
import { makeScratch, removeSoon } from "./scratch.ts";
import { scrubEnvironment } from "./secrets.ts";
import { SetupError } from "./setup-error.ts";
import { obstacleAt } from "./source.ts";
import { type RunResult, type Supervised, supervise } from "./supervise.ts";
import { addGitDir, writeOutTree } from "./trees.ts";
import { plainLaunch } from "./unsandboxed.ts";

export { MAX_OUTPUT_BYTES } from "./output.ts";
export type { RunResult } from "./supervise.ts";

/** Without overlays, each run that goes on at once needs its own copy of the dependencies. */
const MOST_COPIES = 2;

export interface WorkshopOptions {
  /** Run as it is, without a shell. */
  command: string[];
  timeoutMs: number;
  sandbox: boolean;
  network: boolean;
  /** Variables that are passed on whatever they hold. */
  passEnv: string[];
  parallel?: number;
  env: NodeJS.ProcessEnv;
}

export interface Job {
  commit: Sha;
  changes: FileChange[];
}

export interface Workshop {
  sandboxed: boolean;
  warnings: string[];
  /** Why runs would not see a patch to these paths. */
  blindSpots(paths: string[]): string[];
  /** Runs the command on a pristine copy of the commit with the changes. Runs queue for their turn. */
  run(job: Job): Promise<RunResult>;
  /** What a fixer changes in a copy of the head; null if it is not installed. */
  runTool(argv: string[]): Promise<FileChange[] | null>;
  /** Ends all runs, which then reject. */
  close(): Promise<void>;
}

export async function openWorkshop(checkout: Checkout, options: WorkshopOptions): Promise<Workshop> {
  const env = scrubEnvironment(options.env, options.passEnv);
  const program = requireProgram(options.command[0], join(checkout.root, checkout.subfolder), env);
  const scratch = await makeScratch(checkout.root);
  try {
    return await furnish(checkout, options, { env, program, scratch });
  } catch (error) {
    await removeSoon(scratch);
    throw error;
  }
}

async function furnish(
  { root, subfolder, head, materials }: Checkout,
  options: WorkshopOptions,
  { env, program, scratch }: { env: Record<string, string>; program: string; scratch: string },
): Promise<Workshop> {
  const { repository, store, snapshot } = materials;
  const { installed } = snapshot;
  const cwd = join(root, subfolder);
  const { entries } = await store.list(head);
  const paths = [...entries.keys()];
  const venvs = installed.map((path) => join(root, path)).filter((path) => statOf(join(path, "pyvenv.cfg")));
  const { TMPDIR: _, ...settings } = env;
  const mentions = [program, ...options.command, ...Object.values(settings)];
  const [opened, sites] = await Promise.all([
    options.sandbox
      ? openSandbox(materials, { ...options, scratch, mentions, linked: linkedFolders(root, installed) })
      : null,
    paths.some((path) => path.endsWith(".py"))
      ? findSites(program, venvs, cwd, env)
      : { active: [], others: [] },
  ]);
  const sandbox = typeof opened === "string" ? null : opened;
  const blindSpots = [
    ...nodeBlindSpots(root, paths),
    ...pythonBlindSpots(root, sites),
    ...(sandbox ? [] : unredirected(root, sites, options.command)),
  ];
  const { hidden, scrubbed } = findLeftovers(root, installed, options.passEnv);

  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);
  const treeAt = memoize(async (commit: Sha) => {
    const tree = await writeOutTree(materials, commit, scratch);
    const isFree = (path: string): boolean =>
      [...foldersAbove(path), path].every((at) => !tree.listing.entries.has(at));
    for (const [path, text] of scrubbed) if (isFree(path)) putFile(join(tree.folder, path), text);
    mkdirSync(join(tree.folder, subfolder), { recursive: true });
    if (sandbox?.overlays) await coverUserFiles(materials, tree, hidden);
    return tree;
  });
  const most = !sandbox || options.network ? 1 : sandbox.overlays ? Number.POSITIVE_INFINITY : MOST_COPIES;
  const benches = new Pool<Bench>(
    Math.max(1, Math.min(most, options.parallel ?? availableParallelism())),
    () => {
      const place = mkdtempSync(join(scratch, "bench-"));
      return sandbox?.overlays
        ? new OverlayBench(place, root)
        : new CopyBench(place, { root, installed, hidden, isMoved: !sandbox, signal });
    },
  );

  let logs = 0;
  async function runOn(
    bench: Bench,
    { commit, changes }: Job,
    argv: string[],
    variables: Record<string, string>,
  ): Promise<Supervised> {
    signal.throwIfAborted();
    const tree = await treeAt(commit);
    const changed = changes.map(({ path }) => path);
    for (const path of changed) {
      const obstacle = obstacleAt(path, tree.listing);
      if (obstacle !== null) throw new Error(`${path} ${obstacle}`);
    }
    signal.throwIfAborted();
    await bench.reset(tree);
    writeChanges(bench, tree, changes, installed);
    await addGitDir(
      materials,
      tree,
      bench.folder,
      changed,
      sandbox?.objects ?? [repository.objects, store.objects],
    );
    const launch =
      sandbox?.launch(bench, argv, variables) ??
      (await plainLaunch(repository, sites, bench, argv, variables));
    return supervise(launch, join(scratch, `run-${++logs}.log`), options.timeoutMs, signal);
  }

  const inFlight = new Set<Promise<unknown>>();
  async function queue<T>(use: (bench: Bench) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const work = benches.lend(use);
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  return {
    sandboxed: sandbox !== null,
    warnings:
      typeof opened === "string"
        ? [`${opened}, so the command runs without a sandbox and can reach your files and the network.`]
        : [],
    blindSpots: (changed) =>
      unique(blindSpots.filter(({ covers }) => changed.some(covers)).map(({ reason }) => reason)),
    run: (job) =>
      queue(async (bench) => {
        const { started, ...result } = await runOn(bench, job, options.command, env);
        // A patch or an older commit may well lack the script that the command names.
        if (started || job.commit !== head || job.changes.length > 0) return result;
        const cause = oneLine(textOf(result.logPath) ?? "", 200);
        throw new SetupError(
          `the command could not be started (${cause}). Check that it and its interpreter run here.`,
        );
      }),
    async runTool(argv) {
      const bins = ["", ...foldersAbove(`${subfolder}/`)]
        .reverse()
        .map((folder) => join(root, folder, "node_modules/.bin"));
      const PATH = [...bins, ...venvs.map((venv) => join(venv, "bin")), ...pathFolders(env)].join(delimiter);
      if (findProgram(argv[0] ?? "", cwd, { PATH }) === null) return null;
      return queue(async (bench) => {
        const { started, exitCode } = await runOn(bench, { commit: head, changes: [] }, argv, {
          ...env,
          PATH,
        });
        if (!started) return null;
        // A fixer may fail over what it cannot fix, but one that was stopped may have left a file half written.
        if (exitCode === null) return [];
        const listing = await store.list(head);
        const touched = (await bench.touched()).filter((path) => obstacleAt(path, listing) === null).sort();
        const ignored = await snapshot.ignored(touched);
        const kept = touched.filter((path) => !ignored.has(path));
        const blobs = await store.blobs(kept.flatMap((path) => entries.get(path)?.sha ?? []));
        return kept.flatMap((path) =>
          changeBetween(path, storedVersion(entries.get(path), blobs), versionIn(bench.folder, path)),
        );
      });
    },
    async close() {
      closing.abort(new Error("the run was stopped"));
      await Promise.allSettled(inFlight);
      await removeSoon(scratch);
    },
  };
}
