import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import type { AgentRun } from "../../core/agent.ts";
import { CONFIG_PATH, STUCK_AFTER } from "../../core/defaults.ts";
import { shortHash } from "../../core/text.ts";
import { describeBadLuck, describeDeadEnd } from "../../report/agent/notes.ts";
import type { Checks } from "../../triage/agent/checks.ts";
import { assessRuns, idsOf, isSameCheck, mayHideFailure, resultOf } from "../../triage/agent/runs.ts";
import { Conversation } from "../../workspace/agent/conversation.ts";
import { changedBetween, rootOf, seeTree } from "../../workspace/agent/work-tree.ts";
import { realPathOf, textOf } from "../../workspace/files.ts";
import type { HookEvent } from "./events.ts";
import type { LoadSlowWork } from "./main.ts";

const MOST_OUTPUT_CHARS = 20_000_000;
const PATHS_KEPT = 20;
const TOPICS_KEPT = 20;

type Ran = HookEvent & NonNullable<HookEvent["ran"]> & Checks;

/** Adds a run to its conversation. It returns a note the first time that there is bad luck or a dead end. */
export async function follow(
  ran: Ran,
  loadSlowWork: LoadSlowWork,
): Promise<{ run?: AgentRun; note?: string }> {
  const steps = [ran.folder, ...ran.folders].map((step) => step.replace(/^(?:~|\$HOME)(?=\/|$)/, homedir()));
  // Claude Code names the folder that the command ended in, so a relative `cd` may lead nowhere from there.
  const cwd = realPathOf(resolve(ran.cwd, ...steps)) ?? realPathOf(ran.cwd);
  const root = cwd && rootOf(cwd);
  // A persona's copy has had its dead end.
  if (!root || root.includes("/lateral-scratch-")) return {};
  const [{ tree, contents }, result, { redact }] = await Promise.all([
    seeTree(root),
    resultIn(ran),
    import("../../redact/redact.ts"),
  ]);

  const conversation = Conversation.of(root, ran.conversation);
  const earlier = conversation.runs();
  const previous = earlier.at(-1);
  const changed = await changedBetween(root, previous?.tree ?? { ...tree, files: [] }, tree).catch(
    () => null,
  );
  const run: AgentRun = {
    command: redact(ran.command),
    folder: relative(root, cwd),
    tree,
    attempt: previous && changed?.length === 0 ? previous.attempt : shortHash(JSON.stringify(tree)),
    changed: changed?.slice(0, PATHS_KEPT) ?? [],
    ...result,
  };
  conversation.add(run, run.passed ? new Map() : contents);
  if (run.passed) {
    conversation.forget(earlier.filter((one) => isSameCheck(one, run)).flatMap(idsOf));
    return { run };
  }

  const settings = textOf(join(root, CONFIG_PATH));
  const stuckAfter = settings?.includes("stuckAfter")
    ? await conversation.remembered(settings, async () => (await loadSlowWork()).stuckAfterIn(root))
    : STUCK_AFTER;
  const runs = [...earlier, run];
  const situation = assessRuns(runs, stuckAfter);
  if (situation.directive !== "UNSTUCK" && situation.directive !== "RETRY") return { run };
  const topics = situation.failures.map(({ id }) => id).sort();
  if (!conversation.isFirstToTell(topics.slice(0, TOPICS_KEPT))) return { run };
  const note =
    situation.directive === "UNSTUCK" ? describeDeadEnd(situation, runs, cwd) : describeBadLuck(situation);
  return { run, note };
}

async function resultIn({ status, ownsStatus, output }: Ran): Promise<Pick<AgentRun, "passed" | "reading">> {
  if (ownsStatus && status === 0 && !mayHideFailure(output)) return { passed: true, reading: null };
  const { readLog } = await import("../../logs/read-log.ts");
  const end = output.slice(-MOST_OUTPUT_CHARS);
  return resultOf(ownsStatus ? status : null, end, await readLog([Buffer.from(end)], { excerptChars: 0 }));
}
