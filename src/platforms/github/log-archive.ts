import type { LogStream } from "../../core/failure.ts";
import { memoize } from "../../core/memo.ts";
import type { LogArchive } from "../../core/ports.ts";
import { type Api, orNullOn } from "./api.ts";
import type { Pull } from "./pull.ts";
import type { RunGroup } from "./run-groups.ts";
import { checkId, latestJobs, listJobs, pushRuns, type Run, streamLog } from "./runs.ts";

/** A round reads a few logs several times. Those up to this size are kept for the tick. */
const MAX_KEPT_BYTES = 32_000_000;

export function gitHubLogArchive(api: Api, pull: () => Promise<Pull>, pushes: () => RunGroup[]): LogArchive {
  const kept = new Map<string, Uint8Array[]>();

  async function* keeping(logId: string, stream: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of stream) {
      size += chunk.length;
      if (size <= MAX_KEPT_BYTES) chunks.push(chunk);
      yield chunk;
    }
    if (size <= MAX_KEPT_BYTES) kept.set(logId, chunks);
  }

  async function lastGreenRun(redRunId: number): Promise<Run | undefined> {
    const runs = pushes().flatMap((push) => push.runs);
    const workflow = runs.find(({ id }) => id === redRunId)?.workflow_id;
    if (workflow === undefined) return undefined;
    const own = runs.findLast((run) => run.workflow_id === workflow && run.conclusion === "success");
    return own ?? (await pushRuns(api, workflow, (await pull()).base.ref, "success")).at(-1);
  }

  const lastGreen = memoize(async (runId: string, id: string) => {
    const run = await lastGreenRun(Number(runId));
    const jobs = run ? latestJobs(await listJobs(api, run)) : [];
    const job = jobs.find((other) => run && checkId(run, other) === id && other.conclusion === "success");
    return job ? { logId: String(job.id), url: job.html_url } : null;
  });

  return {
    async openLog(logId): Promise<LogStream | null> {
      if (logId === "") return null;
      const known = kept.get(logId);
      if (known) return known;
      const stream = await orNullOn([404, 410], streamLog(api, Number(logId)));
      return stream && keeping(logId, stream);
    },
    lastGreen: ({ runId, id }) => lastGreen(String(runId), id),
  };
}
