import { describe, expect, test } from "vitest";
import { settle } from "../fleet/drive.ts";
import { fleetOf, outcomeOf, settings } from "./scene.ts";
import { BAD_GATEWAY, engineWith, expectSameAfterErrors, MINUTE, type Send } from "./troubled.ts";

test.each([["before", "a change that turns the control green"]])(
  "errors %s each request takes effect change no result, with %s on the base",
  expectSameAfterErrors,
);

test("a download that breaks off in an experiment is made again", async () => {
  const fleet = await fleetOf(2);
  const [spared, troubled] = fleet.pulls;
  await settle(
    fleet,
    engineWith(fleet, (send) => send),
    spared,
  );

  const green = fleet.stateOf(troubled).repository.runs[0].jobs[0].id;
  let breaks = 1;
  const engine = engineWith(fleet, (send) => async (route, params) => {
    if (params.job_id !== green || breaks-- <= 0) return send(route, params);
    const error = new TypeError("terminated", { cause: { code: "UND_ERR_SOCKET" } });
    return { status: 200, headers: {}, data: new ReadableStream({ pull: (body) => body.error(error) }) };
  });
  expect(await settle(fleet, engine, troubled)).toEqual(["TypeError: terminated"]);
  expect(outcomeOf(fleet, troubled)).toEqual(outcomeOf(fleet, spared));
});

test.each([
  ["a refusal at once", { status: 403, message: "Resource not accessible by integration" }, 0],
  ["an outage after the time of a gate run", BAD_GATEWAY, 3],
])("an experiment is given up on %s, and the round goes on", async (_, error, failedTicks) => {
  const fleet = await fleetOf(1, { files: settings("limits: { trialMinutes: 3 }") });
  const [pull] = fleet.pulls;
  // The history reads the first red log once. After that, only the Researcher asks for it.
  const firstRed = fleet.stateOf(pull).repository.runs[1].jobs[0].id;
  let downloads = 0;
  let ahead = 0;
  const around =
    (send: Send): Send =>
    async (route, params) => {
      if (params.job_id !== firstRed || downloads++ === 0) return send(route, params);
      ahead += 0.9 * MINUTE;
      throw error;
    };
  const started = Date.now();
  const engine = engineWith(fleet, around, { now: () => started + ahead });
  expect(await settle(fleet, engine, pull)).toHaveLength(failedTicks);
  expect(engine.warnings).toEqual([expect.stringContaining("The version-drift experiment broke off")]);
  expect(fleet.tracesOn(pull)).toMatchObject({ roundEnded: true, verifiedIdeas: 1 });
});

describe.each([
  ["refused", { status: 403, message: "Resource not accessible by integration" }],
  ["lost in a long outage", BAD_GATEWAY],
])("a last green log that is %s", (_, error) => {
  async function roundWith(redLog: (text: string) => string) {
    const fleet = await fleetOf(1, { files: settings("limits: { trialMinutes: 3 }") });
    const [pull] = fleet.pulls;
    const green = fleet.stateOf(pull).repository.runs[0].jobs[0].id;
    let now = Date.now();
    const around =
      (send: Send): Send =>
      async (route, params) => {
        if (!route.endsWith("/logs")) return send(route, params);
        if (params.job_id === green) {
          now += MINUTE;
          throw error;
        }
        const reply = await send(route, params);
        const text = await new Response(reply.data).text();
        return { ...reply, data: new Response(text.includes("✖") ? redLog(text) : text).body };
      };
    const engine = engineWith(fleet, around, { now: () => now, experiments: false });
    await settle(fleet, engine, pull);
    return { ...fleet.tracesOn(pull), warnings: engine.warnings };
  }

  test("is left out of the briefing", async () => {
    expect(await roundWith((text) => text)).toMatchObject({
      roundEnded: true,
      verifiedIdeas: 1,
      warnings: [expect.stringContaining("without the last green log: GitHub answered")],
    });
  });

  test("ends the round before a token is spent, if the control broke off before its tests", async () => {
    const { ledger, model, scratchRefs } = await roundWith(
      () => "src/money.js(3,1): error TS2304: Cannot find name 'cents'.\n",
    );
    expect(ledger.rounds.map(({ end }) => end)).toMatchObject([
      { kind: "inconclusive", reason: expect.stringMatching(/how many tests must run.*GitHub answered/) },
    ]);
    expect([model.requests, scratchRefs]).toEqual([0, []]);
  });
});

test("a round ends if GitHub is asked for minutes and never prepares the merge", async () => {
  const fleet = await fleetOf(1);
  const [pull] = fleet.pulls;
  const around =
    (send: Send): Send =>
    async (route, params) => {
      const reply = await send(route, params);
      if (route.endsWith("/pulls/{pull_number}")) reply.data.mergeable = null;
      return reply;
    };
  let now = Date.now();
  const engine = engineWith(fleet, around, { now: () => now });
  for (let ticks = 0; ticks < 30; ticks++) now = (await engine.look(pull)).wakeAt ?? now;
  expect(fleet.tracesOn(pull).ledger.rounds.map(({ end }) => end?.reason)).toEqual([
    "GitHub did not prepare the merge with the base branch.",
  ]);
});

test("an idea is not applied to a branch that has moved before its pull request shows it", async () => {
  const fleet = await fleetOf(1);
  const [pull] = fleet.pulls;
  const state = fleet.stateOf(pull);
  const engine = engineWith(fleet, (send) => send, { experiments: false });
  await settle(fleet, engine, pull);

  // From here, a commit on the verified head would still be a fast-forward.
  const { git } = state.repository;
  const [earlier] = git.commit(state.head).parents;
  git.setRef(`refs/heads/${state.branch}`, earlier);
  await state.comment("alice", "/lateral apply 1");
  await settle(fleet, engine, pull);
  expect(git.ref(`refs/heads/${state.branch}`)).toBe(earlier);
  expect(state.comments[0].body).toContain("Idea 1 was not applied. The branch has moved");
});
