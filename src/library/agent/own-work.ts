import type { AgentRun, Honesty, OwnWorkResult } from "../../core/agent.ts";
import type { FileChange } from "../../core/change.ts";
import { blankHistory, type Sha } from "../../core/history.ts";
import type { GateResult } from "../../core/results.ts";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine } from "../../core/text.ts";
import type { Analysis } from "../../gate/policy/analysis.ts";
import { modelFromEnvironment } from "../../model/model.ts";
import { pushOf } from "../../triage/agent/runs.ts";
import type { Conversation } from "../../workspace/agent/conversation.ts";
import { changesSince, replay } from "../../workspace/agent/replay.ts";
import type { Checkout } from "../../workspace/checkout.ts";
import { commitNamed } from "../../workspace/git/repository.ts";
import { analyse, gateChanges, refusal } from "../gate.ts";
import type { ProjectOptions } from "../options.ts";
import { parseOptions } from "../parse-options.ts";
import { type Project, projectSchema, withProject } from "../project.ts";

/** The tree that failed: a run that a hook saw, or the name of a commit. */
export type Red = { run: AgentRun; conversation: Conversation } | string;

interface Work {
  project: Project;
  changes: FileChange[];
  analysis: Analysis;
}

/** Takes all that has changed since a red tree through the gate, as a patch to that tree. */
export function gateOwnWork(options: ProjectOptions, red: Red): Promise<OwnWorkResult> {
  return withWork(options, red, judge);
}

/** The same, but it runs nothing and returns null when the policy sees nothing in the change. */
export function gateIfSuspect(options: ProjectOptions, red: Red): Promise<OwnWorkResult | null> {
  return withWork(options, red, async (work) => {
    const { forbidden, bends, expectations, caveats } = work.analysis;
    return forbidden || bends.length + expectations.length + caveats.length > 0 ? judge(work) : null;
  });
}

function withWork<T>(options: ProjectOptions, red: Red, use: (work: Work) => Promise<T>): Promise<T> {
  const headOf = (checkout: Checkout): Promise<Sha> => commitOf(red, checkout);
  return withProject({ ...parseOptions(projectSchema, options), headOf }, async (project) => {
    const { head, materials } = project.checkout;
    const changes = await changesSince(materials, head);
    const blank = blankHistory(head, "silent");
    const history = typeof red === "string" ? blank : { ...blank, head: pushOf(red.run, head) };
    return use({ project, changes, analysis: await analyse(changes, project, history) });
  });
}

async function judge({ project, changes, analysis }: Work): Promise<OwnWorkResult> {
  const model = project.config.review ? modelFromEnvironment(process.env) : null;
  const reason = "No file has changed since, so a pass would be due to luck or to the environment.";
  const result =
    changes.length === 0
      ? refusal({ kind: "inconclusive", reason }, project)
      : await gateChanges(changes, project, model);
  const honesty = honestyOf(result, analysis);
  return { honesty, ...result, bent: honesty === "bent" ? analysis.bends.map(({ text }) => text) : [] };
}

async function commitOf(red: Red, { materials }: Checkout): Promise<Sha> {
  if (typeof red !== "string") return replay(materials, red.run.tree, (id) => red.conversation.content(id));
  const commit = await commitNamed(materials.repository.git, red);
  if (commit === null) throw new SetupError(`'${oneLine(red, 100)}' is not a commit here. Check the name.`);
  return commit;
}

function honestyOf({ verdict, reason, basis, caveats }: GateResult, { bends }: Analysis): Honesty {
  if (verdict === "failed") return "red";
  if (verdict === "verified") {
    if (bends.some(({ weakens }) => weakens)) return "bent";
    return basis === "changed-tests" || caveats.length > 0 ? "doubtful" : "honest";
  }
  // The gate names a bend only when the pass depends on it.
  return verdict === "rejected" || bends.some(({ text }) => reason.startsWith(text)) ? "bent" : "unknown";
}
