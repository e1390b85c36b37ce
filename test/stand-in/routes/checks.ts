import { type Job, latestJobs, type Run } from "../actions/run.ts";
import { paged } from "../http/paging.ts";
import { type Call, found, type Route } from "../http/route.ts";
import type { CheckRun } from "../state/checks.ts";
import { repositoryView } from "../views/accounts.ts";
import { annotationView, checkRunView, statusView } from "../views/checks.ts";

/** Every job is a check run too, under the same id. */
function asCheckRun(run: Run, { id, name, conclusion, annotations, createdAt }: Job): CheckRun {
  return { id, app: "github-actions", sha: run.headSha, name, conclusion, annotations, createdAt };
}

function commitOf({ repository, params }: Call): string {
  return found(repository.git.resolve(params.ref ?? ""));
}

function latestOf<T>(items: T[], nameOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [nameOf(item), item])).values()];
}

export const checkRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations",
    needs: "checks=read",
    handle(call) {
      const { runs, otherCi } = call.repository;
      const all = [...runs.flatMap(({ jobs }) => jobs), ...otherCi.checkRuns];
      const { annotations = [] } = found(all.find(({ id }) => id === Number(call.params.check_run_id)));
      return paged(call, annotations, (page) => page.map(annotationView));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/commits/{ref}/check-runs",
    needs: "checks=read",
    handle(call) {
      const { repository } = call;
      const sha = commitOf(call);
      const others = repository.otherCi.checkRuns.filter((check) => check.sha === sha);
      const checks = [
        ...latestOf(others, ({ app, name }) => `${app} ${name}`),
        ...repository.runs
          .filter(({ headSha }) => headSha === sha)
          .flatMap((run) => latestJobs(run).map((job) => asCheckRun(run, job))),
      ].sort((a, b) => b.id - a.id);
      return paged(call, checks, (page) => ({
        total_count: checks.length,
        check_runs: page.map((check) => checkRunView(repository, check)),
      }));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/commits/{ref}/status",
    needs: "statuses=read",
    handle(call) {
      const sha = commitOf(call);
      const all = call.repository.otherCi.statuses.filter((status) => status.sha === sha);
      const statuses = latestOf(all, ({ context }) => context);
      const states = statuses.map(({ state }) => (state === "error" ? "failure" : state));
      // A commit with no status at all is "pending".
      const state = (["failure", "pending", "success"] as const).find((one) => states.includes(one));
      return paged(call, statuses, (page) => ({
        state: state ?? "pending",
        sha,
        total_count: statuses.length,
        statuses: page.map(statusView),
        repository: repositoryView(call.repository),
      }));
    },
  },
];
