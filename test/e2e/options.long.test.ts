import { expect, test } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { acceptSuggestion } from "../support/accept-suggestion.ts";
import {
  byPersona,
  CI_PATH,
  diffsIn,
  GATE_PATH,
  NO_FIX,
  personaOf,
  ROUNDED,
  replacing,
  scene,
} from "./scene.ts";

const DISPATCHABLE = SAMPLE_FILES[CI_PATH].replace("    branches: [main]\n", "  workflow_dispatch:\n");

test("the best patch is one review suggestion, which gives exactly the verified tree", async () => {
  const edits = [
    {
      path: "src/money.js",
      search: "toCents(price) {\n",
      replace: "toCents(text) {\n  const price = text.trim();\n",
    },
    { path: "src/money.js", search: "Math.trunc", replace: "Math.round" },
  ];
  const app = await scene({ model: byPersona({ hacker: { json: { title: "Round it", edits } } }) });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  await app.say(pull, "/lateral hacker");

  expect(pull.reviewComments).toMatchObject([
    { commit_id: pull.head, path: "src/money.js", start_line: 2, line: 3 },
  ]);
  const [{ body, start_line, line }] = pull.reviewComments;
  const { key } = app.ledger(pull).candidates.find(({ title }) => title === "Round it");
  const trial = app.gateRuns().find(({ title }) => title.includes(key));
  expect(acceptSuggestion(await app.repo.read(pull.head, "src/money.js"), body, start_line, line)).toBe(
    await app.repo.read(trial.inputs.sha, "src/money.js"),
  );
  expect(app.comment(pull)).toMatch(
    /Brief for a coding agent.*The wall:\n- .*adds up prices.*passed the checks.*Round it.*\+ {2}const price/s,
  );
});

test("a patch outside the pull request's diff is a plain diff and apply, with no suggestion and no 422", async () => {
  const edits = [
    {
      path: "src/money.js",
      search: "(cents / 100)",
      replace: "((cents % 100 === 98 ? cents + 1 : cents) / 100)",
    },
  ];
  const app = await scene({ model: byPersona({ hacker: { json: { edits } } }) });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  expect(diffsIn(app.comment(pull))[0]).toContain("cents + 1");
  expect(app.comment(pull)).toContain("/lateral apply 1");
  expect([pull.reviewComments, app.github.requests.filter(({ status }) => status === 422)]).toEqual([[], []]);
});

test("a repository's personas come from its default branch, never from the pull request", async () => {
  const folder = ".github/lateral/personas";
  const app = await scene({
    model: () => NO_FIX,
    files: { [`${folder}/banker.md`]: "You are the Banker. Count cents.", [`${folder}/README.md`]: "" },
  });
  const pull = await app.open({
    files: { "src/money.js": "broken(", [`${folder}/hacker.md`]: "You are the Impostor." },
  });
  await app.say(pull, "/lateral banker hacker");
  expect(app.modelRequests.map(personaOf).sort()).toEqual(["banker", "hacker"]);

  await app.repo.commit({
    message: "Spoil it",
    files: { [`${folder}/banker.md`]: "---\nfits: often\n---\nx" },
  });
  await app.say(pull, "/lateral help");
  expect(app.comment(pull)).toMatch(/a persona file needs fixing.*banker\.md` cannot be used: fits/s);
});

test("gate: dispatch runs the failed workflow on scratch branches, and nothing else", async () => {
  const app = await scene({
    config: "gate: dispatch",
    model: () => replacing(ROUNDED),
    files: { [CI_PATH]: DISPATCHABLE, [GATE_PATH]: null },
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");

  expect(diffsIn(app.comment(pull))[0]).toContain(ROUNDED);
  const onScratch = app.repo.runs.filter(({ headBranch }) => headBranch.startsWith("lateral/"));
  expect(new Set(onScratch.map(({ event, workflow }) => `${event} ${workflow.path}`))).toEqual(
    new Set([`workflow_dispatch ${CI_PATH}`]),
  );
  expect(await app.repo.refs("refs/heads/")).toEqual(["refs/heads/discount-codes", "refs/heads/main"]);
});

test.each([
  ["a fork", DISPATCHABLE, { fork: true, author: "visitor" }, "people with write access"],
  ["an author without write access", DISPATCHABLE, { author: "tom" }, "people with write access"],
  ["a workflow without the trigger", SAMPLE_FILES[CI_PATH], {}, "Add `workflow_dispatch:`"],
])("gate: dispatch runs nothing for %s", async (_, workflow, extra, remedy) => {
  const app = await scene({
    config: "gate: dispatch",
    model: () => replacing(ROUNDED),
    files: { [CI_PATH]: workflow },
  });
  const pull = await app.redOnce(extra);
  await app.say(pull, "/lateral hacker");
  await app.say(pull, "/lateral status");
  expect(app.gateRuns()).toEqual([]);
  expect(app.comment(pull)).toContain(remedy);
});
