import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Check, Push } from "../../src/core/history.ts";
import type { Workspace } from "../../src/core/ports.ts";
import { withCleanup } from "../../src/entry/signals.ts";
import { type CommandRunner, commandRunner, withTestNames } from "../../src/workspace/check-runner.ts";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { type BuiltCase, buildCase } from "./build-case.ts";
import type { RepairCase } from "./case.ts";
import { CASE_ENV } from "./case-toolchains.ts";

const RUN_LIMIT_MS = 120_000;

/** A case as a round meets it, which all arms share. */
export interface Stage {
  repairCase: RepairCase;
  built: BuiltCase;
  checkout: Checkout;
  workspace: Workspace;
  checks: CommandRunner;
  /** The head's one run, so that no arm is briefed with other timings or another order of tests. */
  failed: Check;
  /** The failed pushes before the head. */
  earlier: Push[];
}

export function withStage<T>(repairCase: RepairCase, work: (stage: Stage) => Promise<T>): Promise<T> {
  return withCleanup(async (keep) => {
    const folder = await mkdtemp(join(tmpdir(), "lateral-repair-"));
    keep({ close: () => rm(folder, { recursive: true, force: true }) });
    const built = await buildCase(repairCase, join(folder, "project"));
    const checkout = keep(await openCheckout({ cwd: built.repository, base: built.base }));
    const command = withTestNames(repairCase.command);
    const rules = {
      timeoutMs: RUN_LIMIT_MS,
      sandbox: true,
      network: false,
      sandboxPaths: [],
      passEnv: [],
      env: CASE_ENV,
    };
    const workspace = keep(await openWorkspace(checkout, { ...rules, command }));
    if (!workspace.sandboxed)
      throw new Error("Patches are tried only in a sandbox. Install a working bubblewrap (bwrap).");
    const checks = commandRunner(workspace, command, command.join(" "));

    const earlier: Push[] = [];
    for (const { sha, title } of built.pushes.slice(0, -1)) {
      const check = await checks.check({ commit: sha, changes: [] });
      const state = check.result === "passed" ? "green" : "red";
      earlier.push({ sha, title, diffId: null, state, unfinished: false, checks: [check] });
    }
    const failed = await checks.check({ commit: checkout.head, changes: [] });
    return work({ repairCase, built, checkout, workspace, checks, failed, earlier });
  });
}
