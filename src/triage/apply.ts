import type { FileChange } from "../core/change.ts";
import { resolvePatch } from "../core/patch.ts";
import type { Outcome, RepoReader } from "../core/ports.ts";
import { analysePatch } from "../gate/policy/analyse.ts";
import { staleReply } from "./answers.ts";
import type { Context } from "./context.ts";
import type { CandidateEntry, Notice } from "./ledger.ts";
import type { Ports } from "./ports.ts";
import { isCurrent } from "./rounds.ts";

/** Commits a suggestion to the branch, and gives the answer to the command. */
export async function applySuggestion(suggestion: CandidateEntry, context: Context): Promise<Notice> {
  const { facts, ports } = context;
  const { number, head } = suggestion;
  const outcome = await commit(suggestion, context);
  if (outcome.ok) {
    const next =
      ports.host.startsCi === false
        ? " A commit made with the workflow's token does not start CI by itself. Approve the runs if GitHub offers that, push any commit, or close and reopen the pull request."
        : "";
    return { kind: "applied", head, text: `Idea ${number} is committed to the branch.${next}` };
  }
  const text = isCurrent(suggestion, facts.pullRequest)
    ? `Idea ${number} was not applied. ${outcome.reason}`
    : staleReply(suggestion);
  return { kind: "reply", head: facts.pullRequest.head, text };
}

/** Offers a suggestion for one click, if it fits. The comment has it either way. */
export async function offerSuggestion(
  suggestion: CandidateEntry,
  { board, reader }: Ports,
): Promise<Outcome> {
  const [change] =
    (board.offer && suggestion.paths.length === 1 && (await changesOf(suggestion, reader))) || [];
  if (!change || !board.offer) return { ok: true };
  return board.offer(suggestion, change, (await reader.diff(suggestion.tree.base, suggestion.head)) ?? []);
}

/** What a suggestion does to the head that it was verified on; null if it needs the base branch merged first. */
export async function changesOf(
  { patch, head }: CandidateEntry,
  reader: RepoReader,
): Promise<FileChange[] | null> {
  return patch === null ? null : resolvePatch(patch, (path) => reader.read(head, path));
}

/** The ledger can be edited and the config can change, so the policy judges the patch once more. */
async function commit(
  suggestion: CandidateEntry,
  { ports: { reader, host }, config }: Context,
): Promise<Outcome> {
  const { head, tree, number, personas } = suggestion;
  if (!host.apply) return { ok: false, reason: "Lateral cannot commit here. Use `git apply`." };
  const changes = await changesOf(suggestion, reader);
  if (!changes)
    return {
      ok: false,
      reason: "It does not apply to the branch alone. Merge the base branch, then ask again.",
    };
  const { protectedPaths } = config;
  const diff = (await reader.diff(tree.base, head)) ?? [];
  const scene = { reader, commit: head, diff, failures: [], failingTests: [], command: [], protectedPaths };
  const { forbidden } = await analysePatch(changes, scene);
  // The message holds none of the model's words, which could close an issue or skip CI.
  return forbidden === null
    ? host.apply(head, changes, `Apply Lateral's idea ${number}\n\nProposed by: ${personas.join(", ")}`)
    : { ok: false, reason: forbidden };
}
