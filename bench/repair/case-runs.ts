import { readFileSync } from "node:fs";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import type { Job } from "../../src/workspace/copies/copies.ts";
import { withTestNames } from "../../src/workspace/ports/lab.ts";
import { openWorkshop } from "../../src/workspace/workspace.ts";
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
  jobs: Job[],
  trusted: boolean,
): Promise<CaseRun[]> {
  const workshop = await openWorkshop(checkout, {
    command: withTestNames(command),
    timeoutMs: TIME_LIMIT_MS,
    sandbox: true,
    network: false,
    passEnv: [],
    env: CASE_ENV,
  });
  try {
    if (!trusted && !workshop.sandboxed)
      throw new Error("A model's patch is judged only in a sandbox. Install a working bubblewrap (bwrap).");
    const runs: CaseRun[] = [];
    for (const job of jobs) {
      const { ended, logPath } = await workshop.run(job);
      runs.push({ passed: ended === "passed", log: readFileSync(logPath, "utf8") });
    }
    return runs;
  } finally {
    await workshop.close();
  }
}
