import type { Trial } from "../../src/core/evidence.ts";
import { isSuggestion, type Round } from "../../src/core/round.ts";
import { completeRound } from "../../src/round/advance.ts";
import { personas } from "./facts.ts";
import { memoryRound } from "./memory-round.ts";

/** Xorshift, with the seed spread so that neighbouring seeds give unrelated runs. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * One real round on a red tree, with five personas that each offer a new patch whenever asked. Each run passes
 * with the chance that `passRate` gives it. Nothing tells the round of any flakiness.
 */
export async function simulateRound(seed: number, passRate: (trial: Trial) => number): Promise<Round> {
  const random = seeded(seed);
  let patches = 0;
  const context = memoryRound({
    passes: (trial) => random() < passRate(trial),
    asked: personas.map(({ name }) => name),
    reply: () => ({ edits: [{ path: "a.js", search: "0", replace: String(++patches) }] }),
  });
  await completeRound(context);
  return context.round;
}

/** In how many of these rounds something was suggested. */
export async function roundsWithSuggestion(
  rounds: number,
  passRate: (trial: Trial) => number,
): Promise<number> {
  let suggested = 0;
  for (let seed = 0; seed < rounds; seed++) {
    const { candidates } = await simulateRound(seed, passRate);
    if (candidates.some(isSuggestion)) suggested += 1;
  }
  return suggested;
}
