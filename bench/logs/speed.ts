import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { type Content, contents, PLANTED, writeBigLog } from "./big-logs.ts";
import type { LabelledLog } from "./corpus.ts";

const CHILD = fileURLToPath(new URL("speed-child.ts", import.meta.url));
const runSchema = z.object({ seconds: z.number(), megabytes: z.number(), found: z.string() });

/** The faster of two runs, since other work on the machine only ever adds time. */
function run(method: "lateral" | "loop" | "events", path: string): z.infer<typeof runSchema> {
  const once = () =>
    runSchema.parse(JSON.parse(execFileSync(process.execPath, [CHILD, method, path], { encoding: "utf8" })));
  const [first, second] = [once(), once()];
  return {
    ...first,
    seconds: Math.min(first.seconds, second.seconds),
    megabytes: Math.max(first.megabytes, second.megabytes),
  };
}

function measure(content: Content, path: string, megabytes: number): Record<string, string | number> {
  writeBigLog(path, content.filler(), megabytes / 10);
  const small = { ...run("lateral", path), bytes: statSync(path).size };
  writeBigLog(path, content.filler(), megabytes);
  const large = { ...run("lateral", path), bytes: statSync(path).size };
  const rounded = (value: number): number => Number(value.toFixed(2));
  const against = (baseline: "loop" | "events"): number | string =>
    content.skipBaseline ? "-" : rounded(large.seconds / run(baseline, path).seconds);
  return {
    MB: Math.round(large.bytes / 1e6),
    seconds: rounded(large.seconds),
    "x for-await loop": against("loop"),
    "x line events": against("events"),
    "peak MB": Math.round(large.megabytes),
    "time for 10x the size": rounded((10 * (large.seconds / large.bytes)) / (small.seconds / small.bytes)),
    "failure found": content.hasOwnFailures ? "-" : large.found.includes(PLANTED) ? "yes" : "NO",
  };
}

export function measureSpeed(corpus: LabelledLog[], megabytes: number): void {
  const folder = mkdtempSync(join(tmpdir(), "lateral-bench-"));
  try {
    const rows = Object.entries(contents(corpus)).map(([name, content]) => [
      name,
      measure(content, join(folder, "big.log"), megabytes * (content.size ?? 1)),
    ]);
    console.log(
      "\nProcessor time and peak memory, against readline with one regular expression, in its two forms",
    );
    console.table(Object.fromEntries(rows));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
