import { resolve } from "node:path";
import type { RoundEvent } from "../../../core/events.ts";
import type { Check } from "../../../core/history.ts";
import { once } from "../../../core/memo.ts";
import type { RoundEnd, Tree } from "../../../core/round.ts";
import { messageOf } from "../../../core/text.ts";
import type { LocalRoundPorts } from "../../../library/local-round.ts";
import type { CommandRunner } from "../../../workspace/check-runner.ts";
import { commandRunner, localLogs, withTestNames } from "../../../workspace/check-runner.ts";
import { type Checkout, openCheckout } from "../../../workspace/checkout.ts";
import type { LocalWorkspace } from "../../../workspace/workspace.ts";
import { openWorkspace } from "../../../workspace/workspace.ts";
import type { Keep } from "../../signals.ts";
import type { ActionEnvironment } from "../environment.ts";
import type { Log } from "../log.ts";
import { bridgeCommits, findTree } from "./commits.ts";
import { installSandbox, isHostedLinux, SANDBOX_FAILED, SANDBOX_MISSING } from "./install-sandbox.ts";
import type { TolerantReads } from "./tolerant-reads.ts";
import type { TestedChange } from "./trigger.ts";

const OUT_OF_TIME = "The step ran out of time. Raise its input `timeout-minutes`.";
/** Not even `pass-env` hands these over. */
const RUNNERS_OWN = /^(?:INPUT_|ACTIONS_|GITHUB_(?:ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$)/i;

/** Files that say what gets installed into the job's environment. */
const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|requirements[^/]{0,50}\.txt|pyproject\.toml|setup\.(?:py|cfg)|Gemfile|composer\.json|[^/.]{1,50}\.lockb?)$/;

/** The base is found later: a shallow checkout does not have it. */
export function openJobsCheckout({ workspace, inputs }: ActionEnvironment): Promise<Checkout> {
  return openCheckout({ cwd: resolve(workspace, inputs["working-directory"]), base: "HEAD" });
}

/** The job's own machine, ready for a round on the tree that failed. */
export interface Machine {
  tree: Tree;
  ports: LocalRoundPorts & { checks: CommandRunner; workspace: LocalWorkspace };
  /** The command's result without the change; null where that would prove nothing. It runs at most once. */
  baseCheck(): Promise<Check | null>;
}

/** Its check is the step's command under the job's name. Its runs stop at the step's deadline. */
export async function openMachine(
  { inputs, api, log, deadline, now }: ActionEnvironment,
  change: TestedChange,
  {
    checkout,
    name,
    reads,
    keep,
    resolves,
  }: { checkout: Checkout; name: string; reads: TolerantReads; keep: Keep; resolves: boolean },
): Promise<Machine> {
  const installs = inputs.sandbox && inputs["install-sandbox"] && isHostedLinux(process.env);
  if (installs) {
    const withoutInputs = Object.entries(process.env).filter(([variable]) => !RUNNERS_OWN.test(variable));
    await installSandbox(Object.fromEntries(withoutInputs), log);
  }
  const tree = await findTree(checkout, change, api, reads);
  const signal = AbortSignal.timeout(Math.max(0, Math.round(deadline - now())));
  // How the runner starts a `run:` step that names no shell.
  const command = ["bash", "-e", "-c", withTestNames((inputs.command ?? "").split(" ")).join(" ")];
  const opened = keep(
    await openWorkspace(checkout, {
      command,
      // A patch that hangs must leave time for the others.
      timeoutMs: Math.max(1_000, (deadline - now()) / 3),
      sandbox: inputs.sandbox,
      sandboxPaths: inputs["sandbox-paths"],
      network: inputs.network,
      resolve: resolves,
      passEnv: inputs["pass-env"].filter((variable) => !RUNNERS_OWN.test(variable)),
      env: process.env,
      signal,
    }),
  );
  for (const warning of opened.warnings) log.warning(warning);
  const place = { tree, baseBranch: change.baseName };
  // A stranger's code may instruct the model that reads it.
  const offered = change.pullRequest?.fromStranger ? { ...opened, shell: undefined } : opened;
  const { reader, workspace, runnable, mergeBase } = bridgeCommits(checkout, offered, place, {
    api,
    reads,
    log,
  });
  const remedy = installs ? SANDBOX_FAILED : SANDBOX_MISSING;
  const barsModels = inputs.sandbox && !workspace.sandboxed ? remedy : undefined;
  const checks = { ...commandRunner(workspace, command, name), barsModels };

  // The base runs with this change's dependencies installed, so where those differ it would prove nothing.
  const baseCheck = once(async () => {
    const base = tree.base === tree.commit ? null : await runnable(tree.base);
    const diff = base && (await reader.diff(tree.base, tree.commit));
    if (!base || !diff || diff.some(({ path }) => MANIFEST.test(path))) return null;
    log.event({ type: "base-run", base: change.baseName });
    return checks.check({ commit: base, changes: [] });
  });
  const onEvent = (event: RoundEvent): void => log.event(event);
  return {
    tree,
    baseCheck,
    ports: { checks, workspace, reader, logs: localLogs(baseCheck), mergeBase, signal, onEvent },
  };
}

/** Warns of an error that has ended a round on this machine, and gives the round's end. */
export function brokenOff(error: unknown, { ports }: Machine, log: Log): RoundEnd {
  const isLate = ports.signal?.aborted;
  log.warning(isLate ? OUT_OF_TIME : `The round broke off: ${messageOf(error)}`);
  const reason = isLate ? OUT_OF_TIME : "The round broke off. The job's log says why.";
  return { kind: "inconclusive", reason, url: null };
}
