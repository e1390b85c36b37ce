import { setTimeout as sleep } from "node:timers/promises";

/** Loaded into an App process beside the bundle, to say what it has used so far. */

export interface Usage {
  cpuSeconds: number;
  liveHeapMb: number;
  peakResidentMb: number;
}

process.on("message", async () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // What `fetch` leaves is freed by finalisers, which run only after a collection.
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc?.();
    await sleep(200);
  }
  const usage: Usage = {
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    liveHeapMb: process.memoryUsage().heapUsed / 2 ** 20,
    peakResidentMb: maxRSS / 1_024,
  };
  process.send?.(usage);
});
