import { join } from "node:path";
import { expect, test } from "vitest";
import { useBundle } from "../cli/bundle.ts";
import { COMMANDS, identitiesIn } from "./commands.ts";
import { frozenJson } from "./frozen.ts";

const cli = join(useBundle().folder, "dist", "cli.js");

/** Time varies from run to run, and the tokens with the timings in a briefing. */
function steady(output: object): object {
  const varying = ["runnerSeconds", "inputTokens"];
  return JSON.parse(JSON.stringify(output).replace(/[\d,]+ tokens/g, "N tokens"), (key, value) =>
    varying.includes(key) ? typeof value : value,
  );
}

/** The release left the command's first run, and its run on the base, out of its count. */
const UNCOUNTED_RUNS = { "run-passes": 1, "run-experiments": 2, "run-personas": 1 };

function withTrueCount(name: string) {
  const frozen = frozenJson(`json/${name}.json`);
  if (!(name in UNCOUNTED_RUNS)) return frozen;
  const { usage, comment } = frozen.json;
  const runs = usage.runs + UNCOUNTED_RUNS[name];
  Object.assign(frozen.json, {
    usage: { ...usage, runs },
    comment: comment.replace(/\d+ runs,/, `${runs} runs,`),
  });
  return frozen;
}

test.each(Object.keys(COMMANDS))("%s keeps every field and its value", async (name) => {
  expect(steady(await COMMANDS[name](cli))).toMatchObject(steady(withTrueCount(name)));
});

test("every failure keeps its id", async () => {
  const frozen = frozenJson("json/identities.json");
  expect(await identitiesIn(cli, Object.keys(frozen))).toEqual(frozen);
});
