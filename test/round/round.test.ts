import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { completeRound, makeMove } from "../../src/round/advance.ts";
import { nextMove } from "../../src/round/next-move.ts";
import { memoryRound } from "../support/memory-round.ts";

const CHANGE = { path: "a.js", before: "const value = 0;\n", after: "const value = 1;\n", executable: false };
const FIX = { title: "Use one", edits: [{ path: "a.js", search: "0", replace: "1" }] };
const isPatched = ({ changes }) => changes.length > 0;
/** The second control passes, so the failure comes and goes. */
const unsteady = (trial) => isPatched(trial) || trial.key.endsWith("control-2");
const capped = (trialsPerRound: number) => ({
  ...DEFAULT_CONFIG,
  limits: { ...DEFAULT_CONFIG.limits, trialsPerRound },
});

test("a round tells of its progress in order", async () => {
  const context = memoryRound({ passes: isPatched, asked: ["hacker"], reply: () => FIX });
  await completeRound(context);
  expect(context.events).toMatchObject([
    { type: "control", number: 1 },
    { type: "personas", personas: ["hacker"] },
    { type: "step", persona: "hacker", doing: "edits `a.js`" },
    { type: "step", persona: "hacker", doing: "submits its copy" },
    { type: "trajectory", persona: "hacker" },
    { type: "attempt", persona: "hacker", outcome: "proposed", detail: "Use one" },
    { type: "trial", title: "Use one", number: 1 },
    { type: "trial", number: 2 },
    { type: "control", number: 2 },
    { type: "control", number: 3 },
    { type: "review", title: "Use one" },
    { type: "verdict", title: "Use one", verdict: "verified" },
  ]);
});

test.each([
  ["a steady failure", isPatched, 12, "verified"],
  ["a patch that fails", () => false, 12, "failed"],
  ["a failure that comes and goes", unsteady, 12, "verified"],
  ["the same under a low cap on trials", unsteady, 4, "inconclusive"],
])("with %s, a supplied patch and a persona's get the same verdict", async (_, passes, cap, kind) => {
  const config = { ...capped(cap), generations: 1 };
  const supplied = memoryRound({ passes, config, supplied: [CHANGE] });
  const proposed = memoryRound({ passes, config, reply: () => FIX });
  await Promise.all([completeRound(supplied), completeRound(proposed)]);
  const outcome = ({ round: { candidates, usage } }) => [candidates[0].verdict, usage.trials, usage.runs];
  expect(outcome(supplied)).toEqual(outcome(proposed));
  expect(supplied.round.candidates[0].verdict.kind).toBe(kind);
});

test("a round that is stored and read back after every move ends as one that never was", async () => {
  const script = { passes: isPatched, asked: ["hacker", "architect"], reply: () => FIX };
  const [straight, resumed] = [memoryRound(script), memoryRound(script)];
  resumed.round.startedAt = straight.round.startedAt;
  await completeRound(straight);
  while (!resumed.round.end) {
    resumed.round = JSON.parse(JSON.stringify(resumed.round));
    await makeMove(nextMove(resumed.round, resumed.rules, 0), resumed);
  }
  expect(resumed.round).toEqual(straight.round);
  expect(resumed.round.candidates).toMatchObject([{ personas: ["hacker", "architect"], passes: 2 }]);
});

test("cancelling stops the model's request, runs nothing more, and keeps the count of what was spent", async () => {
  const stop = new AbortController();
  let request: { signal: AbortSignal };
  const context = memoryRound({
    passes: isPatched,
    signal: stop.signal,
    reply(given) {
      request = given;
      stop.abort(new Error("Enough."));
      return FIX;
    },
  });
  await expect(completeRound(context)).rejects.toThrow("Enough.");
  expect(request.signal.aborted).toBe(true);
  expect(context.round.usage).toMatchObject({ requests: 1, trials: 0, runs: 1 });
});

test.each([
  [1, 5],
  [2, 4],
  [3, 3],
])("a winner against a failure that was seen in %i pushes costs %i runs", async (seen, runs) => {
  const context = memoryRound({ passes: isPatched, supplied: [CHANGE] });
  context.round.target.seen = seen;
  await completeRound(context);
  expect(context.round).toMatchObject({ usage: { runs }, candidates: [{ verdict: { kind: "verified" } }] });
});

test("a review that a crash has lost is charged for, and asked for once more but not twice", async () => {
  const context = memoryRound({ passes: isPatched, reply: () => FIX });
  const saved = [];
  context.journal = { ...context.journal, save: async (round) => void saved.push(structuredClone(round)) };
  await completeRound(context);
  for (const state of ["read", "unanswered"]) {
    const round = saved.at(-1);
    await completeRound({ ...context, round });
    expect(round).toMatchObject({ usage: { requests: 3 }, candidates: [{ review: { state } }] });
  }
});
