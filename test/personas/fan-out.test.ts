import { expect, test } from "vitest";
import { completeRound } from "../../src/round/advance.ts";
import { memoryRound } from "../support/memory-round.ts";

const asked = ["hacker", "architect"];
const personaOf = ({ messages }) => /You are the (\w+)/.exec(messages[1].content)[1];
const setting = (value: number) => ({ edits: [{ path: "a.js", search: "0", replace: `${value}` }] });

test("after a crash, a persona that had finished is not asked again, and its patch is still judged", async () => {
  const stored = Promise.withResolvers<string>();
  const slow = Promise.withResolvers<object>();
  const dying = memoryRound({
    asked,
    passes: () => false,
    reply: (request) => (personaOf(request) === "Hacker" ? setting(1) : slow.promise),
  });
  const save = async (round) => void (round.attempts.length > 0 && stored.resolve(JSON.stringify(round)));
  const lost = completeRound({ ...dying, journal: { ...dying.journal, save } });
  const round = JSON.parse(await stored.promise);
  slow.resolve({ edits: [] });
  await lost;

  const again: string[] = [];
  const resumed = memoryRound({
    asked,
    passes: ({ changes }) => changes[0]?.after.includes("2"),
    reply: (request) => again.push(personaOf(request)) && setting(2),
  });
  // The checks of a new process know the earlier control, as CI does.
  await resumed.checks.start({ key: round.baseline.control.key, changes: [] });
  await completeRound({ ...resumed, round });
  expect(again).toEqual(["Architect"]);
  expect(round.candidates.map(({ personas, verdict }) => [...personas, verdict.kind])).toEqual([
    ["hacker", "failed"],
    ["architect", "verified"],
  ]);
});

test("where a model's patch may not run, the model is not asked", async () => {
  const context = memoryRound({ asked, passes: () => false, reply: () => setting(1) });
  const local = { run() {}, cleanup() {}, takeUsage: () => ({}), barsModels: "There is no sandbox." };
  await completeRound({ ...context, checks: { ...context.checks, ...local } });
  expect(context.round.usage.requests).toBe(0);
  expect(context.round.attempts).toMatchObject(asked.map(() => ({ detail: "There is no sandbox." })));
});
