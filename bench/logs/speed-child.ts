import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { holdYoungGeneration } from "../../src/entry/cli/young-generation.ts";

/** Reads one file in a process of its own, so that its processor time and peak memory are the reading's alone. */

const [method, path = ""] = process.argv.slice(2);
// The same steps as `lateral triage` takes, without the time that Node needs to load TypeScript.
const lateral = method === "lateral" ? await import("../../src/entry/cli/log-file.ts") : null;
if (lateral) holdYoungGeneration();
// Sampled, because the peak that the system reports includes the parent's memory at the time of the fork.
let peakBytes = 0;
const sampleMemory = (): void => {
  peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
};
setInterval(sampleMemory, 50).unref();
const before = process.cpuUsage();
let found = "";
if (lateral) {
  found = (await lateral.readLogFile(path)).failures.map(({ message }) => message).join("\n");
} else {
  const lines = createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY });
  const search = (line: string): void => {
    if (/error|fail/i.test(line)) found = line;
  };
  if (method === "loop") for await (const line of lines) search(line);
  else await once(lines.on("line", search), "close");
}
const { user, system } = process.cpuUsage(before);
sampleMemory();
console.log(JSON.stringify({ seconds: (user + system) / 1e6, megabytes: peakBytes / 1e6, found }));
