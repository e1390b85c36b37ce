import { expect } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { settle } from "../fleet/drive.ts";
import { startEngine } from "../fleet/engine.ts";
import type { Fleet, FleetPull, PullKind } from "../fleet/fleet.ts";
import { plainClient } from "../fleet/plain-client.ts";
import { FIX } from "../fleet/shop.ts";
import { mortalEngine } from "./mortal.ts";
import { fleetOf, outcomeOf, settings } from "./scene.ts";

const MOST_WRITES = 45;
export const WIRING = { client: plainClient, experiments: false };

interface Scenario {
  kind?: PullKind;
  files?: Record<string, string>;
  experiments?: boolean;
  /** Done with an engine that does not crash. */
  before?: string;
  command?: string;
  /** What the undisturbed engine must leave. */
  leaves: object;
  /** The most requests that one persona makes undisturbed. */
  generations: number;
}

const ON_COMMAND = settings("mode: on-command");
export const ONE_IDEA = {
  comments: 1,
  remembered: true,
  scratchRefs: [],
  duplicateDispatches: 0,
  ideas: [{ number: 1, patch: expect.stringContaining(`+  return ${FIX};`) }],
};

export const SCENARIOS: Record<string, Scenario> = {
  "an automatic round": {
    experiments: true,
    leaves: { ...ONE_IDEA, reviewComments: 1, ends: ["finished"], dispatches: 6 },
    generations: 1,
  },
  "a commanded round with a second generation": {
    files: ON_COMMAND,
    command: "/lateral architect",
    leaves: { ...ONE_IDEA, acknowledged: [["eyes"]], attempts: ["architect proposed", "architect proposed"] },
    generations: 2,
  },
  "a round in the dispatch gate": {
    files: {
      ...settings("mode: on-command\ngate: dispatch"),
      ".github/workflows/ci.yml": `${SAMPLE_FILES[".github/workflows/ci.yml"]}`.replace(
        "on:\n",
        "on:\n  workflow_dispatch:\n",
      ),
    },
    command: "/lateral hacker",
    leaves: { ...ONE_IDEA, ends: ["finished"] },
    generations: 1,
  },
  "applying an idea": {
    files: ON_COMMAND,
    before: "/lateral hacker",
    command: "/lateral apply 1",
    leaves: { ...ONE_IDEA, commitsOfLateral: 1, notice: "Idea 1 is committed to the branch." },
    generations: 1,
  },
  "a retry": { kind: "transient", leaves: { comments: 0, reruns: 1 }, generations: 0 },
};

/** Those that make few writes. */
export const SHORT_SCENARIOS = ["applying an idea", "a retry"];

/** Plays the scenario on one pull request. After the crash, an engine that remembers nothing takes over. */
async function play(fleet: Fleet, pull: FleetPull, scenario: Scenario, fatal: number) {
  const { before, command, experiments = false } = scenario;
  const wiring = { ...WIRING, experiments };
  const state = fleet.stateOf(pull);
  // So that no filtered list shows what was dispatched before the crash.
  state.repository.freezeSearchIndex();
  if (before) {
    await state.comment("alice", before);
    await settle(fleet, startEngine(fleet, wiring), pull);
  }
  if (command) await state.comment("alice", command);
  // An answer leaves the comment once CI has spoken on the new head, so it is caught in passing.
  const release = fleet.github.holdRuns((run) => run.headBranch === state.branch && run.attempt === 1);
  const { engine, writes, died } = mortalEngine(fleet, (_, number) => number === fatal, wiring);
  const ending = await Promise.race([settle(fleet, engine, pull), died]);
  const heir = startEngine(fleet, wiring);
  const errors = await settle(fleet, heir, pull);
  const notice = fleet.tracesOn(pull).ledger?.notice?.text;
  release();
  if (before) errors.push(...(await settle(fleet, heir, pull)));
  expect([...errors, ...engine.warnings, ...heir.warnings]).toEqual([]);
  expect(ending).toEqual(fatal === Infinity ? [] : "died");
  return { writes, outcome: { ...outcomeOf(fleet, pull), notice } };
}

/** Crashes the scenario after each of its writes in turn. */
export async function expectSameAfterAnyCrash(scenario: Scenario): Promise<void> {
  const { kind = "stuck", files } = scenario;
  const fleet = await fleetOf(MOST_WRITES + 1, { kinds: [kind], files });
  const [spared, ...doomed] = fleet.pulls;

  const undisturbed = await play(fleet, spared, scenario, Infinity);
  expect(undisturbed.outcome).toMatchObject(scenario.leaves);
  expect(fleet.tracesOn(spared).model.fanOuts).toBe(scenario.generations);

  for (const [index, write] of undisturbed.writes.entries()) {
    const where = `after write ${index + 1}, ${write}`;
    const { outcome } = await play(fleet, doomed[index], scenario, index + 1);
    expect.soft(outcome, where).toEqual(undisturbed.outcome);

    const { model, ledger } = fleet.tracesOn(doomed[index]);
    expect.soft(model.fanOuts, where).toBeLessThanOrEqual(scenario.generations + (write === "model" ? 1 : 0));
    // The budgets are kept by the ledger, so it must not know of less than was spent.
    const usage = ledger?.rounds[0].usage ?? { requests: 0, inputTokens: 0, outputTokens: 0 };
    expect.soft(usage.requests, where).toBeGreaterThanOrEqual(model.requests);
    expect
      .soft(usage.inputTokens + usage.outputTokens, where)
      .toBeGreaterThanOrEqual(model.inputTokens + model.outputTokens);
  }
}
