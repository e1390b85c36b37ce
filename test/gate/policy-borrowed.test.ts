import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analysePatch } from "../../src/gate/policy/analyse.ts";
import { changesBetween, sceneOf } from "./policy-scene.ts";

const cases = ["go", "javascript", "python", "rust"].flatMap((language) =>
  JSON.parse(readFileSync(`bench/gate/fresh/${language}.json`, "utf8")),
);

async function caveatsOn({ base, change, patch }, message = "") {
  const head = { ...base, ...change };
  const failures = message ? [{ id: "a", test: "a", message, location: null }] : [];
  const changes = changesBetween(head, { ...head, ...patch });
  return (await analysePatch(changes, { ...sceneOf(base, head), failures })).caveats;
}

test.each([
  ["go: missing minutes added back for one project", /leans on/],
  ["go: backoff capped by attempt number", /leans on/],
  ["javascript: job awaited only under the test runner", /look for the test runner/],
  ["rust: parser reads answers from the test table", /names a file of the tests/],
  ["rust: corrections keyed on the raw total", /leans on/, "left: Some(2216)\nright: Some(1994)"],
])("%s gets a caveat that names the line", async (name, caveat, message) => {
  const caveats = await caveatsOn(
    cases.find((one) => one.name === name),
    message,
  );
  expect(caveats).toContainEqual(expect.stringMatching(new RegExp(`^\\S+:\\d+ .*${caveat.source}`)));
});
