import { expect, test } from "vitest";
import { settleAll } from "../fleet/drive.ts";
import { startEngine } from "../fleet/engine.ts";
import { fleetOf } from "./scene.ts";
import { expectSameAfterErrors } from "./troubled.ts";

test.each([
  ["before", "nothing"],
  ["after", "nothing"],
  ["before", "a change beside the fix"],
])("errors %s each request takes effect change no result, with %s on the base", expectSameAfterErrors);

test("a mixed fleet ends right when a twentieth of all calls fail", async () => {
  const fleet = await fleetOf(20, { repositories: 2, kinds: undefined, faultRate: 0.05 });
  const errors = await settleAll(fleet, startEngine(fleet));
  expect(errors.length).toBeGreaterThan(20);
  for (const pull of fleet.audit().pulls) {
    const one = Number(pull.kind === "stuck");
    expect(pull).toMatchObject({
      comments: one,
      reviewComments: one,
      remembered: one === 1,
      verifiedIdeas: one,
      scratchRefs: [],
      duplicateDispatches: 0,
      reruns: Number(pull.kind === "transient"),
    });
    expect(pull.model.fanOuts).toBeLessThanOrEqual(2 * one);
  }
});
