import { fullName, WEB } from "../views/accounts.ts";
import type { Contexts } from "./expressions.ts";
import type { Run } from "./run.ts";

/** Each of these is also a GITHUB_* variable. */
export function githubFacts(run: Run): Record<string, string> {
  const isPullRequest = run.event === "pull_request";
  return {
    actions: "true",
    actor: run.actor,
    triggering_actor: run.triggeringActor,
    event_name: run.event,
    repository: fullName(run.repository),
    repository_owner: run.repository.owner,
    ref: run.ref,
    ref_name: run.ref.split("/").slice(2).join("/"),
    sha: run.sha,
    head_ref: isPullRequest ? run.headBranch : "",
    base_ref: isPullRequest ? run.repository.defaultBranch : "",
    run_id: String(run.id),
    run_number: String(run.number),
    run_attempt: String(run.attempt),
    workflow: run.workflow.name,
    api_url: run.repository.world.url,
    server_url: WEB,
  };
}

export function runContexts(run: Run): Contexts {
  return { github: { ...githubFacts(run), event: run.payload }, inputs: run.inputs, vars: {} };
}
