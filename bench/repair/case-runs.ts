import { readFileSync } from "node:fs";
import type { PatchedCommit } from "../../src/core/ports.ts";
import { withTestNames } from "../../src/workspace/check-runner.ts";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { CASE_ENV } from "./case-toolchains.ts";

const TIME_LIMIT_MS = 120_000;

export interface CaseRun {
  passed: boolean;
  log: string;
}

export async function withCheckout<T>(
  repository: string,
  use: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const checkout = await openCheckout({ cwd: repository, base: "main" });
  try {
    return await use(checkout);
  } finally {
    await checkout.close();
  }
}

/** Runs the command once for each job, in Lateral's local runner. Only `trusted` code may go without a sandbox. */
export async function runJobs(
  checkout: Checkout,
  command: string[],
  jobs: PatchedCommit[],
  trusted: boolean,
): Promise<CaseRun[]> {
  const workspace = await openWorkspace(checkout, {
    command: withTestNames(command),
    timeoutMs: TIME_LIMIT_MS,
    sandbox: true,
    network: false,
    passEnv: [],
    sandboxPaths: [],
    env: CASE_ENV,
  });
  try {
    if (!trusted && !workspace.sandboxed)
      throw new Error("A model's patch is judged only in a sandbox. Install a working bubblewrap (bwrap).");
    const runs: CaseRun[] = [];
    for (const job of jobs) {
      const { ended, logPath } = await workspace.withCopy(job, (copy) => copy.run(withTestNames(command)));
      runs.push({ passed: ended === "passed", log: readFileSync(logPath, "utf8") });
    }
    return runs;
  } finally {
    await workspace.close();
  }
}
