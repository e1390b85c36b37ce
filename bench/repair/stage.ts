import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Push } from "../../src/core/history.ts";
import { withCleanup } from "../../src/entry/signals.ts";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import { type LocalLab, localLab, withTestNames } from "../../src/workspace/ports/lab.ts";
import { checkAt } from "../../src/workspace/ports/subject.ts";
import { openWorkshop } from "../../src/workspace/workspace.ts";
import { type BuiltCase, buildCase } from "./build-case.ts";
import type { RepairCase } from "./case.ts";
import { CASE_ENV } from "./case-toolchains.ts";

const RUN_LIMIT_MS = 120_000;

/** A case as the engine meets it, which all arms share. */
export interface Stage {
  repairCase: RepairCase;
  built: BuiltCase;
  checkout: Checkout;
  lab: LocalLab;
  /** It replays the head's one run, so that no arm is briefed with other timings or another order of tests. */
  recordedLab: LocalLab;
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
    const rules = { timeoutMs: RUN_LIMIT_MS, sandbox: true, network: false, passEnv: [], env: CASE_ENV };
    const workshop = keep(await openWorkshop(checkout, { ...rules, command }));
    if (!workshop.sandboxed)
      throw new Error("Patches are tried only in a sandbox. Install a working bubblewrap (bwrap).");
    const lab = localLab(workshop, command, (_what, run) => run);

    const earlier: Push[] = [];
    for (const { sha, title } of built.pushes.slice(0, -1)) {
      const check = await checkAt(lab, sha);
      const state = check.result === "passed" ? "green" : "red";
      earlier.push({ sha, title, diffId: null, state, unfinished: false, checks: [check] });
    }
    const headRun = await lab.execute(checkout.head, []);
    const recordedLab: LocalLab = {
      ...lab,
      execute: async (commit, changes) => (commit === checkout.head ? headRun : lab.execute(commit, changes)),
    };
    return work({ repairCase, built, checkout, lab, recordedLab, earlier });
  });
}
