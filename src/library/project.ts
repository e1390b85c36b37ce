import { z } from "zod";
import type { FileChange } from "../core/change.ts";
import type { Config } from "../core/config.ts";
import { requireValid } from "../core/config.ts";
import type { RoundEvent } from "../core/events.ts";
import type { Check, History, Sha } from "../core/history.ts";
import { once } from "../core/memo.ts";
import type { Task } from "../core/task.ts";
import type { CommandRunner } from "../workspace/check-runner.ts";
import { commandRunner, failureEvent, localLogs, withTestNames } from "../workspace/check-runner.ts";
import type { Checkout } from "../workspace/checkout.ts";
import { openCheckout } from "../workspace/checkout.ts";
import { readLocalConfig } from "../workspace/settings.ts";
import type { LocalWorkspace } from "../workspace/workspace.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import type { LocalRoundPorts } from "./local-round.ts";
import { DEFAULT_TIMEOUT_SECONDS, LONGEST_TIMEOUT_SECONDS } from "./options.ts";
import { requireChecksReached } from "./reached.ts";

const SETTING_NAMES = { paths: "--sandbox-path (sandboxPaths in the library)", network: "--network" };

export const projectSchema = z.strictObject({
  cwd: z.string(),
  command: z.array(z.string(), 'give a list of words, such as ["npm", "test"]'),
  base: z.string().optional(),
  anyBase: z.boolean().optional(),
  timeout: z.number().positive().max(LONGEST_TIMEOUT_SECONDS).default(DEFAULT_TIMEOUT_SECONDS),
  sandbox: z.boolean().default(true),
  sandboxPaths: z.array(z.string()).default([]),
  network: z.boolean().default(false),
  review: z.boolean().default(true),
  passEnv: z.array(z.string()).default([]),
  signal: z.instanceof(AbortSignal).optional(),
  onEvent: z.custom<(event: RoundEvent) => void>((value) => typeof value === "function").optional(),
});

/** The user's working tree and command, ready for a round. */
export interface Project {
  checkout: Checkout;
  workspace: LocalWorkspace;
  config: Config;
  ports: LocalRoundPorts & { checks: CommandRunner };
  warnings: string[];
  /** Runs the command on the working tree; null if it passes. `alsoTry` is a patch that may get it further. */
  firstRun(alsoTry?: FileChange[]): Promise<Check | null>;
  /** The command's result without the change. It runs at most once. */
  baseCheck(): Promise<Check>;
  taskOf(history: History): Task;
}

/** Opens the checkout and a workspace for it, and removes both however the work ends. */
export async function withProject<T>(
  options: z.infer<typeof projectSchema> & {
    resolve?: boolean;
    /** Chooses another commit than the working tree to work on. */
    headOf?(checkout: Checkout): Promise<Sha>;
  },
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const { cwd, base, anyBase, signal, timeout } = options;
  const command = withTestNames(options.command);
  let checkout: Checkout | undefined;
  let workspace: LocalWorkspace | undefined;
  try {
    signal?.throwIfAborted();
    checkout = await openCheckout({ cwd, base, anyBase });
    if (options.headOf) checkout = { ...checkout, head: await options.headOf(checkout) };
    const settings = requireValid(await readLocalConfig(checkout.root));
    const config = { ...settings, review: settings.review && options.review };
    workspace = await openWorkspace(checkout, {
      ...options,
      command,
      resolve: options.resolve && config.resolveDependencies,
      timeoutMs: timeout * 1_000,
      env: process.env,
    });
    return await work(projectOf(checkout, workspace, config, { ...options, command }));
  } catch (error) {
    // What an abort has cut short fails in its own way.
    signal?.throwIfAborted();
    throw error;
  } finally {
    await workspace?.close();
    await checkout?.close();
  }
}

function projectOf(
  checkout: Checkout,
  workspace: LocalWorkspace,
  config: Config,
  { command, signal, onEvent: tell }: z.infer<typeof projectSchema>,
): Project {
  const { head, mergeBase, baseName, title, description, commits, reader } = checkout;
  const warnings: string[] = [];
  const onEvent = (event: RoundEvent): void => {
    if (event.type === "warning") warnings.push(event.message);
    tell?.(event);
  };
  if (checkout.baseWarning) onEvent({ type: "warning", message: checkout.baseWarning });
  for (const message of workspace.warnings) onEvent({ type: "warning", message });

  const checks = commandRunner(workspace, command, command.join(" "), (message) =>
    onEvent({ type: "warning", message }),
  );
  const headCheck = once(() => checks.check({ commit: head, changes: [] }));
  const baseCheck = once(async () => {
    if ((await reader.diff(mergeBase, head))?.length === 0) return headCheck();
    onEvent({ type: "base-run", base: baseName });
    return checks.check({ commit: mergeBase, changes: [] });
  });
  const logs = localLogs(baseCheck);
  return {
    checkout,
    workspace,
    config,
    warnings,
    baseCheck,
    ports: { checks, workspace, reader, logs, mergeBase: checkout.mergeBaseTip, signal, onEvent },
    async firstRun(changes) {
      onEvent({ type: "first-run", command: checks.name });
      const check = await headCheck();
      if (check.result === "passed") return null;
      const others = [baseCheck, ...(changes ? [once(() => checks.check({ commit: head, changes }))] : [])];
      await requireChecksReached(check, { workspace, names: SETTING_NAMES, others, onEvent });
      onEvent(failureEvent(check));
      return check;
    },
    taskOf: (history) => ({
      tree: { commit: head, base: mergeBase, merged: false },
      title,
      description,
      commits,
      baseName,
      history,
    }),
  };
}
