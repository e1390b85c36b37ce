import { expect } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import type { Requester } from "../../src/platforms/github/api.ts";
import { settle } from "../fleet/drive.ts";
import { type Engine, startEngine, type Wiring } from "../fleet/engine.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { plainClient } from "../fleet/plain-client.ts";
import { fleetOf, outcomeOf } from "./scene.ts";

export const BAD_GATEWAY = { status: 502, message: "Bad Gateway" };
export const MINUTE = 60_000;

export type Send = Requester["request"];

export function engineWith(fleet: Fleet, around: (send: Send) => Send, wiring: Wiring = {}): Engine {
  return startEngine(fleet, {
    client: plainClient,
    requester: (real) => ({ request: around((route, params) => real.request(route, params)) }),
    ...wiring,
  });
}

/** Scripted jobs take no time, so that miscounted minutes would not show. */
function withMinuteJobs(send: Send): Send {
  return async (route, params) => {
    const reply = await send(route, params);
    for (const job of route.endsWith("/jobs") ? reply.data.jobs : []) {
      job.started_at = job.completed_at && new Date(Date.parse(job.completed_at) - MINUTE).toISOString();
    }
    return reply;
  };
}

/** Every request of every step fails twice before it is let through, and one request fails in a tick. */
function failingEverywhere(fleet: Fleet, afterEffect: boolean): Engine {
  const failures = new Map<string, number>();
  let tick = { step: "gather", writes: [] as string[], hasFailed: false };
  const around =
    (send: Send): Send =>
    async (route, params) => {
      const isRead = route.startsWith("GET ");
      if (!isRead) tick.writes.push(route);
      const which = isRead ? { ...params, headers: null } : tick.writes.filter((one) => one === route).length;
      const key = JSON.stringify([tick.step, route, which]);
      const times = failures.get(key) ?? 0;
      if (tick.hasFailed || times === 2) return withMinuteJobs(send)(route, params);
      tick.hasFailed = true;
      failures.set(key, times + 1);
      if (afterEffect && !isRead) await send(route, params);
      throw BAD_GATEWAY;
    };
  const engine = engineWith(fleet, around, {
    onDecision({ reason }) {
      tick.step = reason;
    },
  });
  return {
    ...engine,
    look(pull) {
      tick = { step: "gather", writes: [], hasFailed: false };
      return engine.look(pull);
    },
  };
}

const ON_THE_BASE = {
  nothing: [{}, { ends: ["finished"], reviewComments: 1, remembered: true }],
  "a change beside the fix": [
    { "src/money.js": SAMPLE_FILES["src/money.js"].replace("becomes", "turns into") },
    { ideas: [{ caveats: ["It applies only after `main` is merged into the branch."] }] },
  ],
  "a change that turns the control green": [{ "test/cart.test.js": null }, { ends: ["inconclusive"] }],
};

export async function expectSameAfterErrors(when: string, change: string): Promise<void> {
  const [files, leaves] = ON_THE_BASE[change];
  const fleet = await fleetOf(2);
  const [spared, troubled] = fleet.pulls;
  for (const pull of change === "nothing" ? [] : fleet.pulls) {
    await fleet.stateOf(pull).repository.commit({ message: "Meanwhile", files });
    fleet.stateOf(pull).ageMerge();
  }
  const resultOf = (pull) => {
    const { ledger, model } = fleet.tracesOn(pull);
    const { requests, runnerSeconds } = ledger.rounds[0].usage;
    return { ...outcomeOf(fleet, pull), asked: model.requests, requests, runnerSeconds };
  };
  expect(await settle(fleet, engineWith(fleet, withMinuteJobs), spared)).toEqual([]);
  expect(resultOf(spared)).toMatchObject(leaves);

  const engine = failingEverywhere(fleet, when === "after");
  const errors = await settle(fleet, engine, troubled);
  expect(errors.length).toBeGreaterThan(50);
  expect(errors.filter((error) => !error.includes("answered 502"))).toEqual([]);
  expect(engine.warnings).toEqual([]);
  expect(resultOf(troubled)).toEqual(resultOf(spared));
}
