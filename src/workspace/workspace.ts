import { setMaxListeners } from "node:events";
import { mkdtempSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Sha } from "../core/history.ts";
import { once } from "../core/memo.ts";
import type { Workspace } from "../core/ports.ts";
import { listSome, unique } from "../core/text.ts";
import { nodeBlindSpots } from "./blind-spots/node-packages.ts";
import { editableSources, findSites, pythonBlindSpots, unredirected } from "./blind-spots/python.ts";
import { unbuiltOutput } from "./blind-spots/unbuilt.ts";
import type { Checkout } from "./checkout.ts";
import { findLeftovers, hideHome, type Leftovers } from "./copies/leftovers.ts";
import { Pool } from "./copies/pool.ts";
import { statOf } from "./files.ts";
import { MODE } from "./git/store.ts";
import { homesWithin } from "./homes.ts";
import { type Lender, lenderOf } from "./lender.ts";
import { type OpenCopy, openCopy } from "./open-copy.ts";
import { checkLimits, type Limits, shellLimits } from "./process/limits.ts";
import { requireProgram } from "./process/programs.ts";
import { resolverOf } from "./resolver.ts";
import { linkedFolders } from "./sandbox/links.ts";
import { openSandbox, type Sandbox } from "./sandbox/sandbox.ts";
import { addedPaths } from "./sandbox/view.ts";
import { makeScratch, removeSoon } from "./scratch.ts";
import { scrubEnvironment, withoutPassed } from "./secrets.ts";
import { MOST_CHANGED, shellOn } from "./shell.ts";

/** Such a command replaces what is installed before it uses it. */
const INSTALLS = /\b(?:install|npm ci|tox|nox|uv (?:run|sync))\b/;

export interface WorkspaceOptions {
  /** The check that the copies are for. What it needs is made visible in them. */
  command: string[];
  timeoutMs: number;
  sandbox: boolean;
  network: boolean;
  /** Whether a package manager may have the network, to update a lockfile. */
  resolve?: boolean;
  /** Variables that are passed on whatever they hold. */
  passEnv: string[];
  /** More paths for the sandbox to show, read-only. They may start at the user's folder, or with `~/`. */
  sandboxPaths: string[];
  /** How many commands may run at once: as many as there are cores, unless given. */
  parallel?: number;
  limits?: Partial<Limits>;
  env: NodeJS.ProcessEnv;
  /** Ends all runs, which then reject with its reason. */
  signal?: AbortSignal;
}

export interface LocalWorkspace extends Workspace {
  sandboxed: boolean;
  warnings: string[];
  /** A copy outside the sandbox, which is not lent again. */
  openCopy(commit: Sha): Promise<OpenCopy>;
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
  const homes = homesWithin(root, env);
  const parallel = Math.max(1, options.parallel ?? availableParallelism());
  const inFlight = new Set<Promise<unknown>>();

  /** Closing waits for such work, so that nothing writes to the scratch folder once it is removed. */
  async function tracked<T>(start: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const work = start();
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  function leftoversIn(box: Sandbox | null, passEnv: string[]): Leftovers {
    const found = findLeftovers(root, installed, passEnv);
    if (box) hideHome(found, { root, installed, homes, view: box.view, passEnv });
    return found;
  }

  const shared = { signal, venvs, sites, tracked, cores: new Pool(parallel, () => null) };
  const leftovers = leftoversIn(sandbox, passEnv);
  const limits = { ...checkLimits(options.timeoutMs), ...options.limits };
  const { resolve, downloads } = resolverOf(materials, {
    scratch,
    signal,
    limits,
    env: withoutPassed(options.env, passEnv),
  });
  const withCopy = lenderOf(materials, {
    ...shared,
    downloads,
    scratch,
    sandbox,
    leftovers,
    env,
    // Runs that share a network or a /tmp would take each other's ports and files.
    parallel: sandbox && !options.network ? parallel : 1,
    limits,
  });

  /** A sandbox and copies of their own, which have never held anything that the user allowed their command. */
  async function lenderForModels(): Promise<Lender> {
    const own = { scratch: mkdtempSync(join(scratch, "shell-")), env: withoutPassed(options.env, passEnv) };
    const bare = { ...needs, env: own.env, passEnv: [], added: [], hidesNamed: true };
    const box = await openSandbox(materials, bare, { scratch: own.scratch, network: false });
    if (typeof box === "string") throw new Error(box);
    return lenderOf(materials, {
      ...shared,
      ...own,
      sandbox: box,
      leftovers: leftoversIn(box, []),
      parallel,
      limits: { ...shellLimits(options.timeoutMs), ...options.limits },
      most: MOST_CHANGED,
    });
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
    withCopy,
    openCopy: (commit) => tracked(() => openCopy(materials, commit, { scratch, leftovers, sites, signal })),
    ...(sandbox && options.resolve && { resolve: (request) => tracked(() => resolve(request)) }),
    ...(sandbox && {
      shell: shellOn(
        once(() => tracked(lenderForModels)),
        env,
        signal,
      ),
    }),
    async close() {
      closing.abort(new Error("the run was stopped"));
      await Promise.allSettled(inFlight);
      await removeSoon(scratch);
    },
  };
}
