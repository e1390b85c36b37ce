import { join } from "node:path";
import { STUCK_AFTER } from "../../core/defaults.ts";
import { clip } from "../../core/text.ts";
import { objectionTo } from "../../library/agent/own-work.ts";
import { describeOwnWork } from "../../report/agent/answers.ts";
import { argvOf } from "../../triage/agent/checks.ts";
import { episodesIn } from "../../triage/agent/episodes.ts";
import { Conversation } from "../../workspace/agent/conversation.ts";
import { rootOf } from "../../workspace/agent/work-tree.ts";
import { readLocalConfig } from "../../workspace/settings.ts";
import { withCleanup } from "../signals.ts";
import type { HookEvent } from "./events.ts";

/** Less than the time that `lateral init` gives the hook, so that it can tidy up. */
const HOLD_TIMEOUT_MS = 270_000;
const MOST_REASON_CHARS = 6_000;

export async function stuckAfterIn(root: string): Promise<number> {
  const settings = await readLocalConfig(root);
  return settings.ok ? settings.config.stuckAfter : STUCK_AFTER;
}

/** Why an agent should not stop yet. It is held at most once for each red tree, and no tokens are spent. */
export function whyHold({ cwd, conversation: id }: HookEvent): Promise<string | null> {
  return withCleanup(async (keep) => {
    const root = rootOf(cwd);
    if (root === null) return null;
    const conversation = Conversation.of(root, id);
    const stop = new AbortController();
    setTimeout(() => stop.abort(), HOLD_TIMEOUT_MS).unref();
    for (const episode of episodesIn(conversation.runs())) {
      const {
        reds: [run],
        hasPassed,
      } = episode;
      const topic = `held ${run.attempt} ${run.command}`;
      // Work that comes after a pass is no answer to that failure, so a pass settles it.
      if (hasPassed ? !conversation.isFirstToTell([topic]) : conversation.wasTold(topic)) continue;
      const options = {
        cwd: join(root, run.folder),
        command: argvOf(run.command),
        review: false,
        anyBase: true,
      };
      const work = objectionTo({ ...options, signal: stop.signal }, { ...episode, conversation });
      keep({
        async close() {
          stop.abort();
          await Promise.allSettled([work]);
        },
      });
      const result = await work;
      if (!result) continue;
      // With no pass, an unknown edit to a test may just be unfinished work.
      if (!hasPassed && (result.verdict === "inconclusive" || !conversation.isFirstToTell([topic]))) continue;
      return `${clip(describeOwnWork(result, run), MOST_REASON_CHARS)}\nLateral says this once. If these edits are what the user wants, it is enough to tell the user about them.`;
    }
    return null;
  });
}
