import { setMaxListeners } from "node:events";
import { createReadStream } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import type { CommandRun, WorkingCopy, Workspace } from "../core/ports.ts";
import { listSome, unique } from "../core/text.ts";
import { nodeBlindSpots } from "./blind-spots/node-packages.ts";
import { editableSources, findSites, pythonBlindSpots, unredirected } from "./blind-spots/python.ts";
import { unbuiltOutput } from "./blind-spots/unbuilt.ts";
import type { Checkout } from "./checkout.ts";
import { changesOn, copiesOf } from "./copies/copies.ts";
import type { CopyFolder } from "./copies/copy-folder.ts";
import { findLeftovers, hideHome } from "./copies/leftovers.ts";
import { foldersAbove, statOf } from "./files.ts";
import { MODE } from "./git/store.ts";
import { homesWithin } from "./homes.ts";
import { pathFolders, requireProgram } from "./process/programs.ts";
import { type Command, supervise } from "./process/supervise.ts";
import { plainLaunch } from "./process/unsandboxed.ts";
import { linkedFolders } from "./sandbox/links.ts";
import { openSandbox } from "./sandbox/sandbox.ts";
import { addedPaths } from "./sandbox/view.ts";
import { makeScratch, removeSoon } from "./scratch.ts";
import { scrubEnvironment } from "./secrets.ts";

/** Such a command replaces what is installed before it uses it. */
const INSTALLS = /\b(?:install|npm ci|tox|nox|uv (?:run|sync))\b/;

export interface WorkspaceOptions {
  /** The check that the copies are for. What it needs is made visible in them. */
  command: string[];
  timeoutMs: number;
  sandbox: boolean;
  network: boolean;
  /** Variables that are passed on whatever they hold. */
  passEnv: string[];
  /** More paths for the sandbox to show, read-only. They may start at the user's folder, or with `~/`. */
  sandboxPaths: string[];
  parallel?: number;
  env: NodeJS.ProcessEnv;
  /** Ends all runs, which then reject with its reason. */
  signal?: AbortSignal;
}

export interface LocalWorkspace extends Workspace {
  sandboxed: boolean;
  warnings: string[];
  /** Why runs would not see a patch to these paths. */
  blindSpots(paths: string[]): string[];
  /** The paths that a command's output says are missing, and that exist outside the sandbox. */
  hiddenPathsIn(output: string): string[];
  /** Ends all runs, which then reject, and removes the copies. */
  close(): Promise<void>;
}

export async function openWorkspace(checkout: Checkout, options: WorkspaceOptions): Promise<LocalWorkspace> {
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
  options: WorkspaceOptions,
  { env, program, scratch }: { env: Record<string, string>; program: string; scratch: string },
): Promise<LocalWorkspace> {
  const { command, passEnv } = options;
  const { installed } = materials.snapshot;
  const { entries } = await materials.store.list(head);
  const paths = [...entries.keys()];
  const venvs = installed.map((path) => join(root, path)).filter((path) => statOf(join(path, "pyvenv.cfg")));
  const links = paths.filter((path) => entries.get(path)?.mode === MODE.link);
  const cwd = join(root, subfolder);
  const added = addedPaths(options.sandboxPaths, cwd, env);
  const unbuilt = await unbuiltOutput(materials, command);
  const hasPython = paths.some((path) => path.endsWith(".py"));
  const sites = hasPython ? await findSites(program, venvs, cwd, env) : { active: [], others: [] };
  const linked = [...linkedFolders(root, installed, links), ...editableSources(sites)];
  const needs = { root, cwd, command, env, passEnv, venvs, linked, added };
  const opened = options.sandbox
    ? await openSandbox(materials, needs, { scratch, network: options.network })
    : null;
  const sandbox = typeof opened === "string" ? null : opened;
  const blindSpots = [
    ...(INSTALLS.test(command.join(" "))
      ? []
      : [...nodeBlindSpots(root, paths), ...pythonBlindSpots(root, sites, env)]),
    ...(sandbox ? [] : unredirected(root, sites, command)),
    ...unbuilt,
  ];

  const closing = new AbortController();
  const signal = AbortSignal.any([
    closing.signal,
    materials.store.signal,
    ...(options.signal ? [options.signal] : []),
  ]);
  setMaxListeners(0, signal);
  const leftovers = findLeftovers(root, installed, passEnv);
  const homes = homesWithin(root, env);
  if (sandbox) hideHome(leftovers, { root, installed, homes, view: sandbox.view, passEnv });
  // Runs that share a network or a /tmp would take each other's ports and files.
  const parallel = sandbox && !options.network ? Math.max(1, options.parallel ?? availableParallelism()) : 1;
  const lendCopy = copiesOf(materials, { scratch, sandbox, leftovers, parallel, signal });
  const inFlight = new Set<Promise<unknown>>();
  let logs = 0;

  /** Closing waits for such work, so that nothing writes to the scratch folder once it is removed. */
  async function tracked<T>(start: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const work = start();
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  function workingCopy(folder: CopyFolder): WorkingCopy {
    const execute = (what: Command): Promise<CommandRun> =>
      tracked(async () => {
        const launch = sandbox?.launch(folder, what) ?? (await plainLaunch(root, sites, folder, what));
        return supervise(launch, join(scratch, `run-${++logs}.log`), options.timeoutMs, signal);
      });
    return {
      run: (argv) => execute({ argv, env, folder: subfolder }),
      runTool(argv, from) {
        const bins = ["", ...foldersAbove(`${from}/`)]
          .reverse()
          .map((at) => join(root, at, "node_modules/.bin"));
        const PATH = [...bins, ...venvs.map((venv) => join(venv, "bin")), ...pathFolders(env)].join(
          delimiter,
        );
        return execute({ argv, env: { ...env, PATH }, folder: from });
      },
      changes: () => changesOn(folder, materials),
      async written(ending) {
        const paths = (await folder.touched()).filter((path) => path.endsWith(ending));
        const files = paths.map((path) => join(folder.folder, path)).filter((path) => statOf(path)?.isFile());
        return files.values().map((path) => createReadStream(path, "utf8"));
      },
    };
  }

  return {
    sandboxed: sandbox !== null,
    warnings: [
      ...(typeof opened === "string"
        ? [`${opened}, so the command runs without a sandbox and can reach your files and the network.`]
        : []),
      ...(homes.length > 0
        ? [
            "the repository holds your home folder, so the untracked files there are left out. Run 'git add' on those that the command needs.",
          ]
        : []),
      ...(leftovers.scrubbed.size > 0
        ? [
            `the command sees ${listSome([...leftovers.scrubbed.keys()], 3)} without the keys and passwords in it.`,
          ]
        : []),
    ],
    blindSpots: (changed) =>
      unique(blindSpots.filter(({ covers }) => changed.some(covers)).map(({ reason }) => reason)),
    hiddenPathsIn: (output) => sandbox?.hiddenPathsIn(output) ?? [],
    withCopy: (tree, use) => tracked(() => lendCopy(tree, (folder) => use(workingCopy(folder)))),
    async close() {
      closing.abort(new Error("the run was stopped"));
      await Promise.allSettled(inFlight);
      await removeSoon(scratch);
    },
  };
}
