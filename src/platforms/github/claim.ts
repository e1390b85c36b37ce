import { z } from "zod";
import { type Api, attempt, orNullOn } from "./api.ts";

const ROUTE = "/issues/{issue_number}/reactions";
const SIGN = "rocket";
const reactionSchema = z.object({ id: z.number(), created_at: z.string() });

/** The right to write a pull request's comment, where no concurrency group gives it. */
export interface Claim {
  /** False once a later run has taken it over. */
  isHeld(): Promise<boolean>;
  close(): Promise<void>;
}

/**
 * The claim is a reaction on the pull request. GitHub keeps one for each account and kind, and answers 201 only to
 * the request that made it, so of any number of simultaneous callers one wins. Null means that another has it.
 * One made before `staleBefore` was left by a run that was killed or overtaken.
 */
export async function claimPull(api: Api, number: number, staleBefore: number): Promise<Claim | null> {
  const sign = { issue_number: number, content: SIGN };
  const remove = (reaction_id: number): ReturnType<typeof attempt> =>
    attempt(() =>
      orNullOn(
        [404],
        api.write("DELETE", `${ROUTE}/{reaction_id}`, { issue_number: number, reaction_id }, z.unknown()),
      ),
    );

  let reply = await api.create(ROUTE, sign, reactionSchema);
  if (!reply.isNew) {
    if (Date.parse(reply.data.created_at) >= staleBefore) return null;
    // Removing it by its id cannot remove the claim of a rival that was quicker. One that cannot be removed at
    // all is shared, since it would otherwise silence Lateral for good.
    if ((await remove(reply.data.id)).ok) {
      reply = await api.create(ROUTE, sign, reactionSchema);
      if (!reply.isNew) return null;
    }
  }
  const { id } = reply.data;
  return {
    async isHeld() {
      const signs = await orNullOn([403], api.list(ROUTE, sign, z.array(reactionSchema)));
      return signs?.some((other) => other.id === id) ?? true;
    },
    // The next run takes over a claim that stays behind.
    close: async () => void (await remove(id).catch(() => undefined)),
  };
}
