import type { Push, Sha } from "../../core/history.ts";
import { pushOf, streakOf, untilLastRed } from "../../triage/agent/runs.ts";
import type { Conversation } from "../../workspace/agent/conversation.ts";
import { replay } from "../../workspace/agent/replay.ts";
import type { Checkout } from "../../workspace/checkout.ts";

const ATTEMPTS_SHOWN = 5;

/** An agent's failed attempts as commits, one on top of the other, with the working tree on the last. */
export async function replayAttempts(
  conversation: Conversation,
  { materials, head }: Checkout,
): Promise<{ earlier: Push[]; head: Sha }> {
  const { store, snapshot } = materials;
  const [runs, now] = [conversation.runs(), await store.treeOf(head)];
  const earlier: Push[] = [];
  const parents = (): Sha[] => earlier.slice(-1).map(({ sha }) => sha);
  for (const { run } of streakOf(untilLastRed(runs)).slice(-ATTEMPTS_SHOWN)) {
    // An attempt that is lost only leaves the briefing shorter.
    const sha = await replay(materials, run.tree, (id) => conversation.content(id), parents()).catch(
      () => null,
    );
    if (sha && (await store.treeOf(sha)) !== now) earlier.push(pushOf(run, sha));
  }
  return {
    earlier,
    head: earlier.length === 0 ? head : snapshot.commit(now, [...parents(), head], "Uncommitted changes"),
  };
}
