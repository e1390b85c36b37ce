import { expect, test } from "vitest";
import { isSuggestion } from "../../src/core/round.ts";
import { roundsWithSuggestion, simulateRound } from "../support/flaky-rounds.ts";

const isFirstPatch = ({ changes }) => changes[0]?.after === "const value = 1;\n";

test("with a test that fails half the time, useless patches are suggested in at most 5% of rounds", async () => {
  expect(await roundsWithSuggestion(200, () => 0.5)).toBeLessThanOrEqual(10);
});

test("a true fix of a steady failure is always suggested", async () => {
  expect(await roundsWithSuggestion(5, (trial) => Number(isFirstPatch(trial)))).toBe(5);
});

test("a true fix of a failure that comes and goes takes seven passes, within the cap on trials", async () => {
  const { candidates, usage } = await simulateRound(0, (trial) =>
    Number(isFirstPatch(trial) || trial.key.endsWith("control-2")),
  );
  expect(candidates.filter(isSuggestion)).toMatchObject([{ passes: 7 }]);
  expect(usage).toMatchObject({ trials: 11, runs: 14 });
});
