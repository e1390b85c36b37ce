import { expect, test } from "vitest";
import { settle } from "../fleet/drive.ts";
import { startEngine } from "../fleet/engine.ts";
import type { Fleet, FleetPull } from "../fleet/fleet.ts";
import { mortalEngine } from "./mortal.ts";
import { expectSameAfterAnyCrash, ONE_IDEA, SCENARIOS, SHORT_SCENARIOS, WIRING } from "./replay.ts";
import { fleetOf, outcomeOf, settings } from "./scene.ts";

test.each(SHORT_SCENARIOS)("%s ends the same after a crash at any write", (name) =>
  expectSameAfterAnyCrash(SCENARIOS[name]),
);

/** Crashes the engine at its first request to the model. */
async function crashInFanOut(fleet: Fleet, pull: FleetPull): Promise<void> {
  const { engine, died } = mortalEngine(fleet, (write) => write === "model", WIRING);
  expect(await Promise.race([settle(fleet, engine, pull), died])).toBe("died");
}

test("a fan-out that is lost twice is not tried a third time", async () => {
  const fleet = await fleetOf(1);
  const [pull] = fleet.pulls;
  await crashInFanOut(fleet, pull);
  await crashInFanOut(fleet, pull);
  await settle(fleet, startEngine(fleet, WIRING), pull);
  expect(fleet.tracesOn(pull)).toMatchObject({
    comments: 1,
    roundEnded: true,
    scratchRefs: [],
    model: { requests: 2 },
  });
});

test.each([
  ["requestsPerRound: 5", ({ requests }) => requests, 5],
  ["tokensPerRound: 20000", ({ inputTokens, outputTokens }) => inputTokens + outputTokens, 20_000],
])("a lost fan-out counts against %s", async (limit, spentOf, most) => {
  const fleet = await fleetOf(1, { files: settings(`limits: { ${limit} }`) });
  const [pull] = fleet.pulls;
  let requests = 0;
  const { engine, died } = mortalEngine(fleet, (write) => write === "model" && ++requests === 5, WIRING);
  expect(await Promise.race([settle(fleet, engine, pull), died])).toBe("died");
  await settle(fleet, startEngine(fleet, WIRING), pull);
  expect(fleet.tracesOn(pull)).toMatchObject({ comments: 1, roundEnded: true, scratchRefs: [] });
  expect(spentOf(fleet.tracesOn(pull).model)).toBeLessThanOrEqual(most);
});

test("a round that is resumed an hour later gives GitHub time to prepare the merge", async () => {
  const fleet = await fleetOf(1);
  const [pull] = fleet.pulls;
  const anHourAgo = { ...WIRING, now: () => Date.now() - 3_600_000 };
  const { engine, died } = mortalEngine(fleet, () => true, anHourAgo);
  await Promise.race([settle(fleet, engine, pull), died]);
  await fleet.stateOf(pull).repository.commit({ message: "Meanwhile", files: { "NOTES.md": "Later.\n" } });
  await settle(fleet, startEngine(fleet, WIRING), pull);
  expect(outcomeOf(fleet, pull)).toMatchObject({ ...ONE_IDEA, ends: ["finished"] });
});
