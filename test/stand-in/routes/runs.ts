import { type Job, latestJobs, type Run } from "../actions/run.ts";
import { paged } from "../http/paging.ts";
import { type Call, created, found, ok, Refusal, type Reply, type Route } from "../http/route.ts";
import { jobView, runView } from "../views/runs.ts";

const DAY_MS = 86_400_000;

function runOf({ repository, params }: Call): Run {
  return found(repository.runs.find((run) => run.id === Number(params.run_id)));
}

/** GitHub's search syntax: a date, a date after a comparison, or a range. A bare day covers all of it. */
function isWithin(range: string, time: number): boolean {
  const [, operator = "", from = "", to = from] = /^([<>]=?)?(.+?)(?:\.\.(.+))?$/.exec(range) ?? [];
  const start = Date.parse(from);
  const end = Date.parse(to) + (to.includes("T") ? 0 : DAY_MS - 1);
  const outcomes = { ">=": time >= start, ">": time > end, "<=": time <= end, "<": time < start };
  return outcomes[operator as keyof typeof outcomes] ?? (start <= time && time <= end);
}

const FILTERS: Record<string, (run: Run, value: string) => boolean> = {
  actor: (run, value) => run.actor === value,
  branch: (run, value) => run.headBranch === value,
  event: (run, value) => run.event === value,
  head_sha: (run, value) => run.headSha === value,
  check_suite_id: (run, value) => run.checkSuiteId === Number(value),
  status: (run, value) => run.status === value || run.conclusion === value,
  created: (run, value) => isWithin(value, Date.parse(run.createdAt)),
};

const viewOf = ({ query }: Call, run: Run) =>
  runView(run, { withPulls: query.get("exclude_pull_requests") !== "true" });

export function listRuns(call: Call, isWanted: (run: Run) => boolean = () => true): Reply {
  const { searchIndex, runs: all } = call.repository;
  const filters = [...call.query].filter(([name]) => name in FILTERS);
  const runs = ((filters.length > 0 && searchIndex) || all)
    .filter((run) => run.isListed && isWanted(run))
    .filter((run) => filters.every(([name, value]) => FILTERS[name]?.(run, value)))
    .reverse();
  return paged(call, runs, (page) => ({
    total_count: runs.length,
    workflow_runs: page.map((run) => viewOf(call, run)),
  }));
}

function listJobs(call: Call, run: Run, jobs: Job[]): Reply {
  return paged(call, jobs, (page) => ({
    total_count: jobs.length,
    jobs: page.map((job) => jobView(run, job)),
  }));
}

export const runRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/actions/runs",
    needs: "actions=read",
    handle: (call) => listRuns(call),
  },
  {
    route: "GET /repos/{owner}/{repo}/actions/runs/{run_id}",
    needs: "actions=read",
    handle: (call) => ok(viewOf(call, runOf(call))),
  },
  {
    route: "GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs",
    needs: "actions=read",
    handle(call) {
      const run = runOf(call);
      return listJobs(call, run, call.query.get("filter") === "all" ? run.jobs : latestJobs(run));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/actions/runs/{run_id}/attempts/{attempt_number}/jobs",
    needs: "actions=read",
    handle(call) {
      const run = runOf(call);
      const wanted = Number(call.params.attempt_number);
      if (wanted < 1 || wanted > run.attempt) throw new Refusal(404, "Not Found");
      const jobs = run.jobs.filter(({ attempt }) => attempt === wanted);
      return listJobs(call, run, jobs);
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs",
    needs: "actions=read",
    handle({ repository, params, downloads }) {
      const job = found(
        repository.runs.flatMap((run) => run.jobs).find(({ id }) => id === Number(params.job_id)),
      );
      const log = found(job.log ?? undefined);
      // The message misleads on GitHub too.
      if (job.logExpired) throw new Refusal(410, "Server Error");
      return downloads.redirectTo(Buffer.from(log), "text/plain");
    },
  },
  {
    route: "POST /repos/{owner}/{repo}/actions/runs/{run_id}/cancel",
    needs: "actions=write",
    handle(call) {
      const run = runOf(call);
      if (run.status === "completed")
        throw new Refusal(409, "Cannot cancel a workflow run that is completed.");
      call.world.scheduler.cancel(run);
      return { status: 202, body: {} };
    },
  },
  {
    route: "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs",
    needs: "actions=write",
    handle(call) {
      const run = runOf(call);
      if (run.status !== "completed") throw new Refusal(403, "This workflow is already running");
      if (run.conclusion !== "failure" && run.conclusion !== "cancelled") {
        throw new Refusal(403, "This workflow run cannot be retried");
      }
      call.world.scheduler.rerunFailedJobs(run, call.caller.login);
      return created({});
    },
  },
];
