import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { SetupError } from "../../core/setup-error.ts";
import { listSome, oneLine, unique } from "../../core/text.ts";
import type { Bench } from "./bench.ts";
import type { Checkout } from "./checkout.ts";
import { changesOn, copiesOf, type Job, type LendCopy } from "./copies.ts";
import { foldersAbove, isWithin, realPathOf, statOf, textOf } from "./files.ts";
import { findLeftovers } from "./leftovers.ts";
import { linkedFolders } from "./links.ts";
import { nodeBlindSpots } from "./node-packages.ts";
import { findProgram, pathFolders, requireProgram } from "./programs.ts";
import { findSites, pythonBlindSpots, unredirected } from "./python.ts";
import { openSandbox } from "./sandbox.ts";
import { makeScratch, removeSoon } from "./scratch.ts";
import { scrubEnvironment } from "./secrets.ts";
import { MODE } from "./store.ts";
import { type Command, type RunResult, type Supervised, supervise } from "./supervise.ts";
import { unbuiltOutput } from "./unbuilt.ts";
import { plainLaunch } from "./unsandboxed.ts";

/** Such a command replaces what is installed before it uses it. */
const INSTALLS = /\b(?:install|npm ci|tox|nox|uv (?:run|sync))\b/;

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

export interface Workshop {
  sandboxed: boolean;
  warnings: string[];
  /** Why runs would not see a patch to these paths. */
  blindSpots(paths: string[]): string[];
  /** Runs the command on a pristine copy of the commit with the changes. Runs queue for their turn. */
  run(job: Job): Promise<RunResult>;
  /** What a fixer changes in a copy of the head; null if it is not installed. `folder` starts at the root. */
  runTool(argv: string[], folder?: string): Promise<FileChange[] | null>;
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
  const { command, passEnv } = options;
  const { installed } = materials.snapshot;
  const { entries } = await materials.store.list(head);
  const paths = [...entries.keys()];
  const venvs = installed.map((path) => join(root, path)).filter((path) => statOf(join(path, "pyvenv.cfg")));
  const links = paths.filter((path) => entries.get(path)?.mode === MODE.link);
  const linkTargets = [...installed, ...links].flatMap((path) => realPathOf(join(root, path)) ?? []);
  const mentions = [
    program,
    ...command,
    ...Object.values({ ...env, TMPDIR: "" }),
    ...linkTargets.filter((target) => !isWithin(root, target)),
  ];
  const linked = linkedFolders(root, [...installed, ...links]);
  const [opened, sites, unbuilt] = await Promise.all([
    options.sandbox ? openSandbox(materials, { ...options, scratch, mentions, linked }) : null,
    paths.some((path) => path.endsWith(".py"))
      ? findSites(program, venvs, join(root, subfolder), env)
      : { active: [], others: [] },
    unbuiltOutput(materials, command),
  ]);
  const sandbox = typeof opened === "string" ? null : opened;
  const blindSpots = [
    ...(INSTALLS.test(command.join(" "))
      ? []
      : [...nodeBlindSpots(root, paths), ...pythonBlindSpots(root, sites, env)]),
    ...(sandbox ? [] : unredirected(root, sites, command)),
    ...unbuilt,
  ];

  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);
  const leftovers = findLeftovers(root, installed, passEnv);
  // Runs that share a network or a /tmp would take each other's ports and files.
  const parallel = sandbox && !options.network ? Math.max(1, options.parallel ?? availableParallelism()) : 1;
  const lendCopy = copiesOf(materials, { scratch, sandbox, leftovers, parallel, signal });
  const inFlight = new Set<Promise<unknown>>();
  const onCopy: LendCopy = async (job, use) => {
    signal.throwIfAborted();
    const work = lendCopy(job, use);
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  };
  let logs = 0;
  async function execute(bench: Bench, what: Command): Promise<Supervised> {
    const launch = sandbox?.launch(bench, what) ?? (await plainLaunch(root, sites, bench, what));
    return supervise(launch, join(scratch, `run-${++logs}.log`), options.timeoutMs, signal);
  }

  return {
    sandboxed: sandbox !== null,
    warnings: [
      ...(typeof opened === "string"
        ? [`${opened}, so the command runs without a sandbox and can reach your files and the network.`]
        : []),
      ...(leftovers.scrubbed.size > 0
        ? [
            `the command sees ${listSome([...leftovers.scrubbed.keys()], 3)} without the keys and passwords in it.`,
          ]
        : []),
    ],
    blindSpots: (changed) =>
      unique(blindSpots.filter(({ covers }) => changed.some(covers)).map(({ reason }) => reason)),
    run: (job) =>
      onCopy(job, async (bench) => {
        const { started, ...result } = await execute(bench, { argv: command, env, folder: subfolder });
        // A patch or an older commit may well lack the script that the command names.
        if (!started && job.commit === head && job.changes.length === 0) {
          const cause = oneLine(textOf(result.logPath) ?? "", 200);
          throw new SetupError(
            `the command could not be started (${cause}). Check that it and its interpreter run here.`,
          );
        }
        return result;
      }),
    async runTool(argv, folder = subfolder) {
      const bins = ["", ...foldersAbove(`${folder}/`)]
        .reverse()
        .map((at) => join(root, at, "node_modules/.bin"));
      const PATH = [...bins, ...venvs.map((venv) => join(venv, "bin")), ...pathFolders(env)].join(delimiter);
      if (findProgram(argv[0] ?? "", join(root, folder), { PATH }) === null) return null;
      return onCopy({ commit: head, changes: [] }, async (bench) => {
        const { started, exitCode } = await execute(bench, { argv, env: { ...env, PATH }, folder });
        // A fixer may fail over what it cannot fix, but one that was stopped may have left a file half written.
        return !started ? null : exitCode === null ? [] : changesOn(bench, materials);
      });
    },
    async close() {
      closing.abort(new Error("the run was stopped"));
      await Promise.allSettled(inFlight);
      await removeSoon(scratch);
    },
  };
}
