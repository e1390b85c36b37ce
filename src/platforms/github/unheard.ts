import { z } from "zod";
import type { Api } from "./api.ts";
import { readWorkflowFile } from "./files.ts";
import { pullsOfRun, runOriginSchema } from "./pulls-of-run.ts";
import { hearsOf } from "./setup/triage-workflow.ts";
import { TRIAGE_FILE } from "./setup/workflows.ts";
import { createdSince } from "./trial-runs.ts";
import { mapping, parseWorkflow } from "./workflows/yaml.ts";

const HOUR_MS = 3_600_000;
/** Two sweeps and some delay. */
const RECENT_MS = 5 * HOUR_MS;
const MOST_RUNS = 300;

const runSchema = runOriginSchema.extend({
  id: z.number(),
  name: z.string().nullish(),
  head_sha: z.string(),
  conclusion: z.string().nullable(),
  updated_at: z.string(),
});
const runsSchema = z.object({ workflow_runs: z.array(runSchema) }).transform((page) => page.workflow_runs);

/** The pull requests whose latest push is red, and ended in a workflow that the triage workflow does not name. */
export async function pullsWithUnheardEnd(api: Api, now: number): Promise<number[]> {
  const file = await readWorkflowFile(api, TRIAGE_FILE);
  if (file.kind !== "text") return [];
  const triage = mapping(parseWorkflow(file.text));
  const filter = { event: "pull_request", created: createdSince(now - 24 * HOUR_MS) };
  const runs = await api.list("/actions/runs", filter, runsSchema, MOST_RUNS);
  const numbers: number[] = [];
  for (const branch of Map.groupBy(runs, (run) => `${run.head_repository?.id} ${run.head_branch}`).values()) {
    const newest = branch.reduce((a, b) => (a.id > b.id ? a : b));
    const push = branch.filter(({ head_sha }) => head_sha === newest.head_sha);
    const endOf = ({ updated_at }: (typeof push)[number]): number => Date.parse(updated_at);
    const end = Math.max(...push.map(endOf));
    const unheard = push.find((run) => endOf(run) === end && !hearsOf(triage, run.name ?? ""));
    const isOver = push.every(({ conclusion }) => conclusion !== null);
    const isRed = push.some(({ conclusion }) => conclusion !== "success" && conclusion !== "skipped");
    if (unheard && isOver && isRed && now - end < RECENT_MS)
      numbers.push(...(await pullsOfRun(api, unheard)));
  }
  return numbers;
}
