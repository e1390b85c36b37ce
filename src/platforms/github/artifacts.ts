import { z } from "zod";
import type { LogReading } from "../../core/failure.ts";
import type { Reports } from "../../logs/junit/reports.ts";
import { type Api, orNullOn } from "./api.ts";
import type { Job } from "./runs.ts";

const MOST_LISTED = 300;
const MOST_PER_JOB = 5;
const MAX_BYTES = 50_000_000;
/** An artifact whose name says nothing of tests is most likely a build. */
const MAX_UNNAMED_BYTES = 1_000_000;
const MAX_UNPACKED_BYTES = 200_000_000;
/** Each slice unpacks to a thousand times as much at most. */
const SLICE_BYTES = 8192;
const NAMES_REPORTS = /junit|test|report|result|surefire|xml/i;
/** Without the permission, or once the artifact is gone, the log has to do. */
const UNAVAILABLE = [403, 404, 410];

const artifactSchema = z.object({
  id: z.number(),
  name: z.string(),
  size_in_bytes: z.number(),
  expired: z.boolean(),
  created_at: z.string().nullable(),
});
const pageSchema = z.object({ artifacts: z.array(artifactSchema) }).transform((page) => page.artifacts);
type Artifact = z.infer<typeof artifactSchema>;

/** What the JUnit reports say that a job uploaded; null if they say nothing. `jobs` are those of its run. */
export async function readArtifacts(api: Api, job: Job, jobs: Job[]): Promise<LogReading | null> {
  const listing = api.list(
    "/actions/runs/{run_id}/artifacts",
    { run_id: job.run_id },
    pageSchema,
    MOST_LISTED,
  );
  const chosen = chooseArtifacts((await orNullOn(UNAVAILABLE, listing)) ?? [], job, jobs);
  if (chosen.length === 0) return null;
  const reports = new (await import("../../logs/junit/reports.ts")).Reports();
  for (const { id } of chosen) {
    const params = { artifact_id: id, archive_format: "zip" };
    const zip = await orNullOn(
      UNAVAILABLE,
      api.stream("/actions/artifacts/{artifact_id}/{archive_format}", params),
    );
    if (zip) await readZip(zip, reports);
  }
  const reading = reports.reading();
  return reading.failures.length > 0 || reading.reportCutOff ? { ...reading, ids: undefined } : null;
}

export function chooseArtifacts(artifacts: Artifact[], job: Job, jobs: Job[]): Artifact[] {
  const isNamed = ({ name }: Artifact): boolean => NAMES_REPORTS.test(name);
  return artifacts
    .filter((one) => !one.expired && one.size_in_bytes <= (isNamed(one) ? MAX_BYTES : MAX_UNNAMED_BYTES))
    .filter((one) => mayBeOf(one, job, jobs))
    .sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)) || a.size_in_bytes - b.size_in_bytes)
    .slice(0, MOST_PER_JOB);
}

/** GitHub does not say which job made an artifact. It was running at the time, and is often named in it. */
function mayBeOf({ name, created_at }: Artifact, job: Job, jobs: Job[]): boolean {
  const time = Date.parse(created_at ?? "");
  const running = jobs.filter(
    (one) => Date.parse(one.started_at ?? "") <= time && time <= Date.parse(one.completed_at ?? ""),
  );
  const makers = running.length === 0 && job.run_attempt === 1 ? jobs : running;
  const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z]+|\d+(?:\.\d+)*/g));
  const likeness = (one: Job): number => wordsOf(one.name).intersection(wordsOf(name)).size;
  return makers.includes(job) && makers.every((other) => likeness(other) <= likeness(job));
}

/** Keeps the whole reports that come before any damage or limit. Nothing is written to disk. */
async function readZip(zip: AsyncIterable<Uint8Array>, reports: Reports): Promise<void> {
  const { Unzip, UnzipInflate } = await import("fflate");
  let [packed, unpacked] = [0, 0];
  const unzip = new Unzip((file) => {
    if (!file.name.endsWith(".xml")) return;
    const decoder = new TextDecoder();
    let report: ReturnType<Reports["open"]> | null = reports.open();
    file.ondata = (error, bytes, isLast) => {
      if (error) throw error;
      unpacked += bytes.length;
      try {
        report?.write(decoder.decode(bytes, { stream: true }));
        if (isLast) report?.end();
      } catch {
        report = null;
      }
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for await (const chunk of zip) {
    packed += chunk.length;
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      if (packed > MAX_BYTES || unpacked > MAX_UNPACKED_BYTES) return;
      try {
        unzip.push(chunk.subarray(at, at + SLICE_BYTES));
      } catch {
        return;
      }
    }
  }
}
