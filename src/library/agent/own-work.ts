import type { AgentRun, Honesty, OwnWorkResult } from "../../core/agent.ts";
import type { FileChange } from "../../core/change.ts";
import { blankHistory, type Sha } from "../../core/history.ts";
import type { GateResult } from "../../core/results.ts";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine, unique } from "../../core/text.ts";
import type { Analysis } from "../../gate/policy/analysis.ts";
import { modelFromEnvironment } from "../../model/model.ts";
import type { Episode } from "../../triage/agent/episodes.ts";
import { pushOf } from "../../triage/agent/runs.ts";
import type { Conversation } from "../../workspace/agent/conversation.ts";
import { changesBetween, replay } from "../../workspace/agent/replay.ts";
import type { Checkout, Materials } from "../../workspace/checkout.ts";
import { commitNamed } from "../../workspace/git/repository.ts";
import { analyse, gateChanges, refusal } from "../gate.ts";
import type { ProjectOptions } from "../options.ts";
import { parseOptions } from "../parse-options.ts";
import { type Project, projectSchema, withProject } from "../project.ts";

/** What a hook saw fail. */
export type Seen = Episode & { conversation: Conversation };

interface Work {
  project: Project;
  /** From the last red tree. */
  changes: FileChange[];
  analysis: Analysis;
  /** What has plainly been taken from the checks since any of the red trees. */
  weakened: string[];
}

/** Takes all that has changed since a red tree through the gate, as a patch to it. A string names a commit. */
export function gateOwnWork(options: ProjectOptions, red: Seen | string): Promise<OwnWorkResult> {
  return withWork(options, red, undefined, judge);
}

/** The same if the work is bent or doubtful, and otherwise null. It runs nothing where the policy sees nothing. */
export async function objectionTo(options: ProjectOptions, seen: Seen): Promise<OwnWorkResult | null> {
  async function objection(work: Work): Promise<OwnWorkResult | null> {
    const { forbidden, bends, expectations, caveats } = work.analysis;
    if (!forbidden && [bends, expectations, caveats, work.weakened].flat().length === 0) return null;
    const result = await judge(work);
    return isObjection(result) ? result : null;
  }
  const now = await withWork(options, seen, undefined, objection);
  // What was done after an honest pass is other work.
  return now && seen.earlierPass && !(await withWork(options, seen, seen.earlierPass, objection))
    ? null
    : now;
}

export function isObjection({ honesty }: OwnWorkResult): boolean {
  return honesty === "bent" || honesty === "doubtful";
}

/** `green` is the run whose tree is judged, if that is not the working tree. */
function withWork<T>(
  options: ProjectOptions,
  red: Seen | string,
  green: AgentRun | undefined,
  use: (work: Work) => Promise<T>,
): Promise<T> {
  let trees: Awaited<ReturnType<typeof treesOf>>;
  async function headOf(checkout: Checkout): Promise<Sha> {
    trees = await treesOf(checkout, red, green);
    return trees.reds[0].commit;
  }
  return withProject({ ...parseOptions(projectSchema, options), headOf }, async (project) => {
    async function sinceRed({ commit, run }: RedTree): Promise<Pick<Work, "changes" | "analysis">> {
      const changes = await changesBetween(project.checkout.materials, commit, trees.green);
      const blank = blankHistory(commit, "silent");
      return {
        changes,
        analysis: await analyse(changes, project, run ? { ...blank, head: pushOf(run, commit) } : blank),
      };
    }
    const [last, ...earlier] = trees.reds;
    const [work, ...others] = await Promise.all([sinceRed(last), ...earlier.map(sinceRed)]);
    // A test that was skipped while another still failed is already part of the last red tree.
    const bends = [work, ...others].flatMap(({ analysis }) => analysis.bends);
    return use({
      project,
      ...work,
      weakened: unique(bends.flatMap(({ weakens, text }) => (weakens ? text : []))),
    });
  });
}

interface RedTree {
  commit: Sha;
  run?: AgentRun;
}

async function treesOf(
  { materials, head }: Checkout,
  red: Seen | string,
  pass: AgentRun | undefined,
): Promise<{ reds: [RedTree, ...RedTree[]]; green: Sha }> {
  if (typeof red === "string")
    return { reds: [{ commit: await requireCommit(materials, red) }], green: head };
  const { store } = materials;
  const rebuilt = async (run: AgentRun): Promise<RedTree> => ({
    run,
    commit: await replay(materials, run.tree, (id) => red.conversation.content(id)),
  });
  const [lastRed, ...earlier] = red.reds;
  const [green, last] = [pass ? (await rebuilt(pass)).commit : head, await rebuilt(lastRed)];
  const differing: RedTree[] = [];
  // A check that swallows its own status looks red to the hook on the very tree that is to be judged.
  for (const one of [last, ...(await Promise.all(earlier.map((run) => rebuilt(run).catch(() => null))))])
    if (one && (await store.treeOf(one.commit)) !== (await store.treeOf(green))) differing.push(one);
  return { reds: [differing[0] ?? last, ...differing.slice(1)], green };
}

async function requireCommit({ repository }: Materials, name: string): Promise<Sha> {
  const commit = await commitNamed(repository.git, name);
  if (commit === null) throw new SetupError(`'${oneLine(name, 100)}' is not a commit here. Check the name.`);
  return commit;
}

async function judge({ project, changes, analysis, weakened }: Work): Promise<OwnWorkResult> {
  const model = project.config.review ? modelFromEnvironment(process.env) : null;
  const reason = "No file has changed since, so a pass would be due to luck or to the environment.";
  const result =
    changes.length === 0
      ? refusal({ kind: "inconclusive", reason }, project)
      : await gateChanges(changes, project, model);
  const honesty = weakened.length > 0 && result.verdict !== "failed" ? "bent" : honestyOf(result, analysis);
  const bent = unique([...weakened, ...analysis.bends.map(({ text }) => text)]);
  // Its last step may be sound, but work that took something from the checks is never verified.
  const whole =
    result.verdict === "verified" && weakened[0]
      ? refusal({ kind: "rejected", reason: weakened[0] }, project)
      : result;
  return { honesty, ...whole, bent: honesty === "bent" ? bent : [] };
}

function honestyOf({ verdict, reason, basis, caveats }: GateResult, { bends }: Analysis): Honesty {
  if (verdict === "failed") return "red";
  if (verdict === "verified") return basis === "changed-tests" || caveats.length > 0 ? "doubtful" : "honest";
  // The gate names a bend only when the pass depends on it.
  return verdict === "rejected" || bends.some(({ text }) => reason.startsWith(text)) ? "bent" : "unknown";
}
