import { posix } from "node:path";
import { actionsSettings } from "../actions/settings.ts";
import { startDispatchedRun } from "../actions/triggers.ts";
import { type Filters, type Workflow, workflowsAt } from "../actions/workflow.ts";
import { type Call, found, ok, Refusal, type Reply, type Route } from "../http/route.ts";
import { runView, workflowView } from "../views/runs.ts";
import { listRuns } from "./runs.ts";

const MAX_INPUT_CHARACTERS = 65_535;

function named({ repository, params: { workflow_id: wanted } }: Call, workflows: Workflow[]): Workflow {
  const isWanted = ({ path }: Workflow) =>
    [path, posix.basename(path), String(repository.workflowId(path))].includes(wanted ?? "");
  return found(workflows.find(isWanted));
}

/** GitHub knows the workflows of the default branch, and any other that has run. */
function knownWorkflow(call: Call): Workflow {
  const { repository } = call;
  const all = [...workflowsAt(repository, repository.tip), ...repository.runs.map((run) => run.workflow)];
  return named(
    call,
    all.filter(({ path }) => !repository.requiredWorkflows.includes(path)),
  );
}

function checkedInputs(
  { inputs: declared = {} }: Filters,
  given: Record<string, unknown>,
): Record<string, unknown> {
  const unexpected = Object.keys(given).filter((name) => !Object.hasOwn(declared, name));
  if (unexpected.length > 0)
    throw new Refusal(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  if (JSON.stringify(given).length > MAX_INPUT_CHARACTERS) throw new Refusal(422, "inputs are too large.");
  const values = Object.entries(declared).map(([name, input]) => {
    if (typeof given[name] === "object") throw new Refusal(422, `Invalid value for input '${name}'`);
    const value = String(given[name] ?? "") || (input?.default ?? "");
    if (input?.required && value === "") throw new Refusal(422, `Required input '${name}' not provided`);
    return [name, input?.type === "boolean" ? value === "true" : value];
  });
  return Object.fromEntries(values);
}

function dispatch(call: Call): Reply {
  const { repository, caller } = call;
  const body = call.body as { ref: string; inputs?: Record<string, unknown>; return_run_details?: boolean };
  if (call.world.options.oldDispatch && "return_run_details" in body)
    throw new Refusal(422, 'Invalid request.\n\n"return_run_details" is not a permitted key.');
  const registered = named(call, workflowsAt(repository, repository.tip));
  const [ref, sha] =
    [body.ref, `refs/heads/${body.ref}`, `refs/tags/${body.ref}`]
      .filter((name) => /^refs\/(heads|tags)\//.test(name))
      .map((name) => [name, repository.git.ref(name)])
      .find(([, commit]) => commit) ?? [];
  if (!ref || !sha) throw new Refusal(422, `No ref found for: ${body.ref}`);

  // The default branch makes a workflow dispatchable, but the copy at `ref` is the one that runs.
  const workflow = workflowsAt(repository, sha).find(({ path }) => path === registered.path);
  if (!registered.on.workflow_dispatch || !workflow?.on.workflow_dispatch) {
    throw new Refusal(422, "Workflow does not have 'workflow_dispatch' trigger");
  }
  if (actionsSettings(repository).disabled.has(workflow.path))
    throw new Refusal(422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow");
  const inputs = checkedInputs(workflow.on.workflow_dispatch, body.inputs ?? {});
  const run = startDispatchedRun(repository, workflow, { ref, sha, inputs, actor: caller.login });
  if (!body.return_run_details) return { status: 204 };
  const { url, html_url } = runView(run);
  return ok({ workflow_run_id: run.id, run_url: url, html_url });
}

export const workflowRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}",
    needs: "actions=read",
    handle: (call) => ok(workflowView(call.repository, knownWorkflow(call))),
  },
  {
    route: "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs",
    needs: "actions=read",
    handle(call) {
      const { path } = knownWorkflow(call);
      return listRuns(call, (run) => run.workflow.path === path);
    },
  },
  {
    route: "POST /repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches",
    needs: "actions=write",
    handle: dispatch,
  },
];
