import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import type { FinishedRun, Trial } from "../../src/core/evidence.ts";
import type { Ledger } from "../../src/core/ledger.ts";
import { MemoryBoard } from "../../src/entry/action/step/memory-board.ts";
import type { Ports } from "../../src/triage/context.ts";
import { tick } from "../../src/triage/tick.ts";
import { facts, NOW, personas, reading, sha } from "./facts.ts";
import { memoryReader } from "./memory-reader.ts";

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
 * One round of the real engine on a red head, with five personas that each offer a new patch whenever asked.
 * Each run passes with the chance that `passRate` gives it. Nothing tells the engine of any flakiness.
 */
export async function simulateRound(seed: number, passRate: (trial: Trial) => number): Promise<Ledger> {
  const random = seeded(seed);
  const { pullRequest, history } = facts(["a"]);
  const board = MemoryBoard.asking({ kind: "think", personas: personas.map(({ name }) => name), hint: null });
  const results = new Map<string, FinishedRun>();
  let patches = 0;

  const ports: Ports = {
    subject: {
      config: async () => ({ ok: true, config: DEFAULT_CONFIG }),
      pullRequest: async () => pullRequest,
      history: async () => history,
      pinTree: async () => ({
        state: "pinned",
        tree: { commit: pullRequest.head, base: sha(9), merged: false },
      }),
      mergeBase: async () => ({ state: "up-to-date" }),
      quota: () => null,
    },
    reader: memoryReader({ "a.js": "const value = 0;\n" }),
    logs: { open: async () => null, lastGreen: async () => null },
    runner: {
      status: async () => ({ state: "ready", unsafeForStrangers: [] }),
      async start(trial) {
        const job =
          random() < passRate(trial)
            ? { name: "test", result: "passed" as const, reading: reading([]) }
            : { name: "test", result: "failed" as const, reading: reading(["a"]) };
        results.set(trial.key, { state: "finished", url: null, seconds: 1, jobs: [job] });
        return { ok: true };
      },
      poll: async ({ key }) => results.get(key) ?? { state: "absent" },
      cleanup: async () => undefined,
    },
    lab: null,
    board,
    model: {
      name: "simulated",
      async complete() {
        const edits = [{ path: "a.js", search: "0", replace: String(++patches) }];
        return { kind: "text", text: JSON.stringify({ edits }), truncated: false, usage: null };
      },
    },
    personas,
    experiments: false,
    outagePausesMs: [],
    now: () => NOW,
    onDecision: () => undefined,
    onWarning: () => undefined,
  };
  for (let done = false; !done; ) done = (await tick(ports)).wakeAt === null;
  return board.ledger;
}

/** In how many of these rounds something was suggested. */
export async function roundsWithSuggestion(
  rounds: number,
  passRate: (trial: Trial) => number,
): Promise<number> {
  let suggested = 0;
  for (let seed = 0; seed < rounds; seed++) {
    const { candidates } = await simulateRound(seed, passRate);
    if (candidates.some(({ number }) => number !== null)) suggested += 1;
  }
  return suggested;
}
