import { z } from "zod";
import { type Config, namesWorkflow } from "../../core/config.ts";
import type { LogReading } from "../../core/failure.ts";
import type { Check, Sha } from "../../core/history.ts";
import { chooseLogs } from "../../core/jobs.ts";
import { SAFE_URL } from "../../core/text.ts";
import { redactedLine } from "../../redact/redact.ts";
import { type Api, PAGE_SIZE } from "./api.ts";
import { fetchAnnotations, readCheckOutput } from "./check-output.ts";

/** The App under whose name GitHub Actions reports its jobs. */
export const ACTIONS_APP = "github-actions";
const MOST_CHECKS = 500;

const optionalText = z.string().nullable().default(null);
const checkRunSchema = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  html_url: optionalText,
  app: z.object({ slug: z.string().default("") }).nullable(),
  output: z.object({
    title: optionalText,
    summary: optionalText,
    text: optionalText,
    annotations_count: z.number(),
  }),
});
const checkRunsSchema = z
  .object({ check_runs: z.array(checkRunSchema) })
  .transform((page) => page.check_runs);
const statusSchema = z.object({
  context: z.string(),
  state: z.string(),
  description: optionalText,
  target_url: optionalText,
});
const statusesSchema = z.object({ statuses: z.array(statusSchema) }).transform((page) => page.statuses);

const RESULTS: Record<string, Check["result"]> = {
  success: "passed",
  failure: "failed",
  error: "failed",
  timed_out: "failed",
  pending: "pending",
};

interface Reported {
  source: string;
  name: string;
  state: string;
  url: string | null;
  read(): Promise<LogReading>;
}

/** What other CI systems have reported on a commit or a branch, as far as the token may read it. */
export async function checksElsewhere(api: Api, ref: string, { workflows }: Config): Promise<Check[]> {
  const reported = (await Promise.all([checkRunsOn(api, ref), statusesOn(api, ref)]))
    .flat()
    .filter(
      ({ source, name }) =>
        workflows.length === 0 || workflows.some((entry) => namesWorkflow(entry, [source, name])),
    );
  const chosen = chooseLogs(reported.filter(({ state }) => RESULTS[state] === "failed"));
  return Promise.all(
    reported.map(async (one) => ({
      id: redactedLine(`${one.source} / ${one.name}`, 200),
      name: redactedLine(one.name, 100),
      result: RESULTS[one.state] ?? "silent",
      url: SAFE_URL.test(one.url ?? "") ? one.url : null,
      logId: "",
      runId: 0,
      retries: 0,
      reading: chosen.includes(one) ? await one.read() : null,
      elsewhere: true,
    })),
  );
}

async function checkRunsOn(api: Api, ref: string): Promise<Reported[]> {
  const all = await api.ifPermitted("checks", () =>
    api.list("/commits/{ref}/check-runs", { ref }, checkRunsSchema, MOST_CHECKS),
  );
  return (all ?? [])
    .filter(({ app }) => app?.slug !== ACTIONS_APP)
    .map(({ id, app, name, conclusion, html_url, output }) => ({
      source: app?.slug ?? "",
      name,
      state: conclusion ?? "pending",
      url: html_url,
      async read() {
        const annotations = output.annotations_count > 0 ? await fetchAnnotations(api, id) : null;
        return readCheckOutput([output.title, output.summary, output.text], annotations ?? []);
      },
    }));
}

async function statusesOn(api: Api, ref: string): Promise<Reported[]> {
  const all = await api.ifPermitted("statuses", () =>
    api.list("/commits/{ref}/status", { ref }, statusesSchema, MOST_CHECKS),
  );
  return (all ?? []).map(({ context, state, description, target_url }) => ({
    source: "status",
    name: context,
    // A status has no state for a build that was called off.
    state: state !== "success" && /\b(?:cancell?ed|aborted)\b/i.test(description ?? "") ? "cancelled" : state,
    url: target_url,
    read: () => readCheckOutput([description], []),
  }));
}

/** Oldest first. Without Actions' runs, these are all that is left of a pull request's pushes. */
export async function commitsOf(api: Api, number: number): Promise<{ sha: Sha; message: string }[]> {
  const schema = z.array(z.object({ sha: z.string(), commit: z.object({ message: z.string() }) }));
  const commits = await api.list("/pulls/{pull_number}/commits", { pull_number: number }, schema);
  return commits.map(({ sha, commit }) => ({ sha, message: commit.message }));
}

/** The open pull requests whose head this is. GitHub's own look-up by commit misses those of forks. */
export async function pullsWithHead(api: Api, sha: Sha): Promise<number[]> {
  const schema = z.array(z.object({ number: z.number(), head: z.object({ sha: z.string() }) }));
  const pulls = await api.list(
    "/pulls",
    { state: "open", sort: "updated", direction: "desc" },
    schema,
    PAGE_SIZE,
  );
  return pulls.filter(({ head }) => head.sha === sha).map(({ number }) => number);
}

const reportSchema = z.object({
  head_sha: z.string(),
  app: z.object({ slug: z.string().optional() }).nullish(),
});
const eventSchema = z.union([
  z.object({ check_run: reportSchema }).transform((event) => event.check_run),
  z.object({ check_suite: reportSchema }).transform((event) => event.check_suite),
  z.object({ sha: z.string(), state: z.string() }),
]);

/** The commit on which a `check_run`, `check_suite` or `status` event reports a result from outside Actions. */
export function commitReportedOn(payload: unknown): Sha | null {
  const event = eventSchema.parse(payload);
  if ("sha" in event) return event.state === "pending" ? null : event.sha;
  return event.app?.slug === ACTIONS_APP ? null : event.head_sha;
}
