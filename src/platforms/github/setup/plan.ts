import type { Config } from "../../../core/config.ts";
import { unique } from "../../../core/text.ts";
import { auditGateWorkflow, MAX_WORKFLOW_BYTES } from "../workflows/audit.ts";
import { gateWorkflow } from "./gate-workflow.ts";
import { mergeCi } from "./merge.ts";
import { type Ci, findCi, type Remark, type Workflow, type WorkflowFiles } from "./workflows.ts";

export interface GatePlan {
  /** The workflows that test a pull request. */
  watched: Workflow[];
  /** The workflows whose end the triage workflow must hear of. */
  awaited: Workflow[];
  /** The gate workflow, or why there can be none. */
  gate: { text: string; unsafeForStrangers: string[] } | { problem: string };
  jobs: { id: string; name: string; workflow: string }[];
  leftOut: Remark[];
  /** Secrets, and variables that held them, which jobs of the gate do without. */
  emptied: string[];
}

const NARROW = "Name the workflows that matter under `workflows` in .github/lateral.yml.";

/** The gate that mirrors a repository's CI. `forks` adds `cache-mode`, which strangers' code needs. */
export function planGate(files: WorkflowFiles, config: Config, forks: boolean): GatePlan {
  const plan = planFor(findCi(files, config), forks);
  // The workflows on `pull_request` may only check its title, while the tests run on pushes.
  const ofPushes = plan.jobs.length === 0 ? planFor(findCi(files, config, "push"), forks) : plan;
  return ofPushes.jobs.length > 0 ? ofPushes : plan;
}

function planFor(ci: Ci, forks: boolean): GatePlan {
  const { jobs, leftOut, emptied } = mergeCi(ci);
  const mirrored = ci.workflows.filter(({ file }) => jobs.some(({ workflow }) => workflow === file));
  const remarks = [...ci.leftOut, ...leftOut].map((remark) => JSON.stringify(remark));
  return {
    watched: mirrored.length > 0 ? mirrored : ci.workflows,
    awaited: ci.awaited,
    gate:
      jobs.length > 0 ? audited(gateWorkflow(jobs, forks)) : { problem: "No job of CI can run in the gate." },
    jobs: jobs.map(({ id, name, workflow }) => ({ id, name, workflow })),
    leftOut: unique(remarks).map((remark) => JSON.parse(remark)),
    emptied,
  };
}

function audited(text: string): GatePlan["gate"] {
  if (Buffer.byteLength(text) > MAX_WORKFLOW_BYTES) {
    return { problem: `The gate would be over ${MAX_WORKFLOW_BYTES} bytes. ${NARROW}` };
  }
  const { problems, unsafeForStrangers } = auditGateWorkflow(text);
  return problems.length > 0 ? { problem: problems.join(" ") } : { text, unsafeForStrangers };
}
