import { expect, test } from "vitest";
import { ciWith, gateFor } from "../setup/repositories.ts";
import { byPersona, CI_PATH, diffsIn, GATE_PATH, ROUNDED, replacing, scene } from "./scene.ts";

test("a generated gate verifies a patch, with one leg for each trial and all to confirm", async () => {
  const steps = [{ uses: "actions/checkout@v6" }, { if: "matrix.shard == 2", run: "node --test" }];
  const ci = ciWith({
    test: { if: "!github.event.pull_request.draft", strategy: { matrix: { shard: [1, 2, 3] } }, steps },
  });
  const app = await scene({
    model: byPersona({ hacker: replacing(ROUNDED) }),
    files: { [CI_PATH]: ci["ci.yml"], [GATE_PATH]: gateFor(ci).text },
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");

  expect(diffsIn(app.comment(pull))).toContainEqual(expect.stringContaining(ROUNDED));
  expect(app.comment(pull)).not.toContain("The gate did not run");
  const legsOfRuns = (confirming: boolean) =>
    app
      .gateRuns()
      .filter(({ inputs }) => !inputs.checks === confirming)
      .map(({ jobs }) => jobs.map(({ name }) => name).join());
  expect(legsOfRuns(false).length).toBeGreaterThanOrEqual(2);
  expect(new Set(legsOfRuns(false))).toEqual(new Set(["test (2)"]));
  expect(new Set(legsOfRuns(true))).toEqual(new Set(["test (1),test (2),test (3)"]));
});
