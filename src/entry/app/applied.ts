import type { Sha } from "../../core/history.ts";
import type { Candidate, Ledger } from "../../core/ledger.ts";
import { resolvePatch } from "../../core/patch.ts";
import type { RepoReader } from "../../core/ports.ts";
import { isVerified } from "../../triage/rounds.ts";

/**
 * The ideas verified on one head whose files the next head has exactly. It does not matter whether they came by
 * `/lateral apply`, a click or `git apply`.
 */
export async function appliedIdeas(
  ledger: Ledger,
  from: Sha,
  to: Sha,
  reader: RepoReader,
): Promise<Candidate[]> {
  const applied: Candidate[] = [];
  for (const idea of ledger.candidates) {
    if (!isVerified(idea) || idea.head !== from || idea.patch === null) continue;
    const changes = await resolvePatch(idea.patch, (path) => reader.read(from, path));
    const matches = await Promise.all(
      (changes ?? []).map(async ({ path, after }) => {
        const file = await reader.read(to, path);
        return file.kind === "text" ? file.text === after : file.kind === "missing" && after === null;
      }),
    );
    if (matches.length > 0 && !matches.includes(false)) applied.push(idea);
  }
  return applied;
}
