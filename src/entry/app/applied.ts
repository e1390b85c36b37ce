import type { Sha } from "../../core/history.ts";
import type { RepoReader } from "../../core/ports.ts";
import { isSuggestion } from "../../core/round.ts";
import { changesOf } from "../../triage/apply.ts";
import type { CandidateEntry, Ledger } from "../../triage/ledger.ts";

/**
 * The suggestions verified on one head whose files the next head has exactly. It does not matter whether they came by
 * `/lateral apply`, a click or `git apply`.
 */
export async function appliedSuggestions(
  ledger: Ledger,
  from: Sha,
  to: Sha,
  reader: RepoReader,
): Promise<CandidateEntry[]> {
  const applied: CandidateEntry[] = [];
  for (const suggestion of ledger.candidates) {
    if (!isSuggestion(suggestion) || suggestion.head !== from) continue;
    const changes = await changesOf(suggestion, reader);
    const matches = await Promise.all(
      (changes ?? []).map(async ({ path, after }) => {
        const file = await reader.read(to, path);
        return file.kind === "text" ? file.text === after : file.kind === "missing" && after === null;
      }),
    );
    if (matches.length > 0 && !matches.includes(false)) applied.push(suggestion);
  }
  return applied;
}
