import { expect, test } from "vitest";
import { useBundle } from "../cli/bundle.ts";
import { COMMANDS, identitiesIn } from "./commands.ts";
import { frozenJson } from "./frozen.ts";

const { cli } = useBundle();

/** Time varies from run to run, and the tokens with the timings in a briefing. */
function steady(output: object): object {
  const varying = ["runnerSeconds", "inputTokens", "outputTokens"];
  return JSON.parse(JSON.stringify(output).replace(/[\d,]+ tokens/g, "N tokens"), (key, value) =>
    varying.includes(key) ? typeof value : value,
  );
}

/**
 * What has changed on purpose. The release left the command's first run and its run on the base out of its count.
 * Today a verdict takes one control fewer, says what it rests on, and has a reviewer where a model is set.
 */
const MORE_SPENT = {
  "run-passes": { runs: 1 },
  "run-experiments": { runs: 2 - 1 },
  "run-personas": { runs: 1 - 1, requests: 1 },
};

function asOfToday(name: string, today) {
  const frozen = frozenJson(`json/${name}.json`);
  const { json } = frozen;
  json.reason &&= json.reason.replace("4 of 4 runs", "3 of 3 runs");
  // The schedule has moved to a file of its own, and the set-up can be tested.
  if (name === "init") {
    json.files.push({ path: ".github/workflows/lateral-sweep.yml", status: "created" });
    json.nextSteps.push(
      'Test them with "Run workflow" under Actions > Lateral, or with `lateral doctor --live`.',
    );
  }
  if (!(name in MORE_SPENT)) return frozen;
  for (const [field, more] of Object.entries(MORE_SPENT[name])) json.usage[field] += more;
  json.comment = json.comment
    .replace(/\d+ runs,/, `${json.usage.runs} runs,`)
    .replace(/\d+ model requests,/, `${json.usage.requests} model requests,`)
    .replace(/^- ✅.*\n/m, (line) => line + /^- The verdict rests on.*\n/m.exec(today.json.comment));
  return frozen;
}

test.each(Object.keys(COMMANDS))("%s keeps every field and its value", async (name) => {
  const today = await COMMANDS[name](cli);
  expect(steady(today)).toMatchObject(steady(asOfToday(name, today)));
});

test("every failure keeps its id", async () => {
  const frozen = frozenJson("json/identities.json");
  expect(await identitiesIn(cli, Object.keys(frozen))).toEqual(frozen);
});
