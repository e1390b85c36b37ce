/** Loaded into an App process beside the bundle, to say what it has used so far. */

export interface Usage {
  cpuSeconds: number;
  liveHeapMb: number;
  peakResidentMb: number;
}

process.on("message", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  globalThis.gc?.();
  const usage: Usage = {
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    liveHeapMb: process.memoryUsage().heapUsed / 2 ** 20,
    peakResidentMb: maxRSS / 1_024,
  };
  process.send?.(usage);
});
