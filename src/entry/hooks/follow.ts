import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import type { AgentRun } from "../../core/agent.ts";
import { CONFIG_PATH, STUCK_AFTER } from "../../core/defaults.ts";
import { shortHash } from "../../core/text.ts";
import { describeBadLuck, describeDeadEnd } from "../../report/agent/notes.ts";
import type { Checks } from "../../triage/agent/checks.ts";
import { mayHideFailure, type RunResult, resultOf } from "../../triage/agent/result.ts";
import { assessRuns, idsOf, isSameCheck } from "../../triage/agent/runs.ts";
import { Conversation } from "../../workspace/agent/conversation.ts";
import { changedBetween, rootOf, seeTree } from "../../workspace/agent/work-tree.ts";
import { realPathOf, textOf } from "../../workspace/files.ts";
import type { HookEvent } from "./events.ts";
import type { LoadSlowWork } from "./main.ts";

const MOST_OUTPUT_CHARS = 20_000_000;
/** Such a file is the check's own output if it is untracked and was written while the check ran. */
const DATA_FILE = /\.(?:txt|jsonl?|xml|html|csv|db|sqlite3?|png|tmp|dat|bin)$/;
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
  const [{ tree, contents, untracked }, result, { redact }] = await Promise.all([
    seeTree(root),
    resultIn(ran),
    import("../../redact/redact.ts"),
  ]);

  const conversation = Conversation.of(root, ran.conversation);
  const earlier = conversation.runs();
  const previous = earlier.at(-1);
  const differing = await changedBetween(root, previous?.tree ?? { ...tree, files: [] }, tree).catch(
    () => null,
  );
  const began = ran.ms > 0 ? Date.now() - process.uptime() * 1_000 - ran.ms : Infinity;
  const isOutput = (path: string): boolean =>
    ran.logs.some((log) => resolve(cwd, log) === join(root, path)) ||
    (DATA_FILE.test(path) && (untracked.get(path) ?? 0) > began);
  const changed = differing?.filter((path) => !isOutput(path));
  const run: AgentRun = {
    command: redact(ran.command),
    folder: relative(root, cwd),
    tree,
    attempt: previous && changed?.length === 0 ? previous.attempt : shortHash(JSON.stringify(tree)),
    changed: changed?.slice(0, PATHS_KEPT) ?? [],
    ...result,
  };
  conversation.add(run, contents);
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
  const topics = situation.failures
    .map(({ id }) => (situation.directive === "RETRY" ? `luck ${id}` : id))
    .sort();
  if (!conversation.isFirstToTell(topics.slice(0, TOPICS_KEPT))) return { run };
  const note =
    situation.directive === "UNSTUCK" ? describeDeadEnd(situation, runs, cwd) : describeBadLuck(situation);
  return { run, note };
}

async function resultIn(ran: Ran): Promise<RunResult> {
  const [status, output] = [ran.ownsStatus ? ran.status : null, ran.output.slice(-MOST_OUTPUT_CHARS)];
  if (status === 0 && !mayHideFailure(output)) return { passed: true, reading: null, total: null };
  const { readLog } = await import("../../logs/read-log.ts");
  return resultOf({ ...ran, status, output }, await readLog([Buffer.from(output)], { excerptChars: 0 }));
}
