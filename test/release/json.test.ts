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

test.each(Object.keys(COMMANDS))("%s keeps every field and its value", async (name) => {
  expect(steady(await COMMANDS[name](cli))).toMatchObject(steady(frozenJson(`json/${name}.json`)));
});

test("every failure keeps its id", async () => {
  const frozen = frozenJson("json/identities.json");
  expect(await identitiesIn(cli, Object.keys(frozen))).toEqual(frozen);
});
