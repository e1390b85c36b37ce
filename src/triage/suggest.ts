import type { Candidate } from "../core/ledger.ts";
import { resolvePatch } from "../core/patch.ts";
import { asSuggestion, suggestionText } from "../report/suggestion.ts";
import type { Context } from "./context.ts";

/** Offers an idea for one click, if it fits. The comment has it either way. */
export async function suggest(
  idea: Candidate,
  { ports: { board, reader, onWarning } }: Context,
): Promise<void> {
  if (!board.suggest || idea.patch === null || idea.paths.length !== 1) return;
  const [change] = (await resolvePatch(idea.patch, (path) => reader.read(idea.head, path))) ?? [];
  const suggestion = change && asSuggestion(change, (await reader.diff(idea.tree.base, idea.head)) ?? []);
  if (!suggestion) return;
  const outcome = await board.suggest(idea.head, suggestion, suggestionText(idea, suggestion));
  if (!outcome.ok) onWarning(outcome.reason);
}
