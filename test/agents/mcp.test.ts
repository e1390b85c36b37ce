import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { useBundle } from "../cli/bundle.ts";
import { SUM, SUM_TEST } from "../cli/local.ts";
import { COMPILE_CACHE } from "../support/bundles.ts";
import { plainEnvironment } from "../support/lateral-cli.ts";
import { startModelServer } from "../support/model-server.ts";
import { followEvent } from "./follow.ts";
import { CHECK, eventOf, RED, stuckProject, wrongSum } from "./scene.ts";

const { cli } = useBundle();

async function connect(cwd: string, env: object) {
  const client = new Client({ name: "test", version: "1" });
  const variables = { ...plainEnvironment(), ...COMPILE_CACHE, ...env };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], cwd, env: variables }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, input: object = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: { ...input } });
    return { ...structuredContent, text: content[0].text, isError };
  }
  async function settled(name: string, input: object = {}) {
    let result = await call(name, input);
    while (result.state === "running") result = await call("poll", { id: result.id });
    return result;
  }
  return { client, call, settled };
}

test("with no key, a dead end is handed off, verified and applied", async () => {
  const { repo, env } = stuckProject({ ".gitignore": "node_modules\n", "node_modules/dep/index.js": "" });
  for (const attempt of [2, 3, 4]) await followEvent(eventOf(repo.write(wrongSum(attempt)).root, RED), env);
  const before = repo.state();
  const { client, call, settled } = await connect(repo.root, env);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "triage",
    "round",
    "hand_in",
    "gate",
    "poll",
    "cancel",
    "apply",
  ]);
  expect(await call("triage")).toMatchObject({ directive: "UNSTUCK", pattern: "spinning" });

  const { id, state } = await call("round", { personas: "all", wait: 0 });
  expect(state).toBe("running");
  const { assignments, text } = await settled("poll", { id });
  const [architect, contrarian, hacker, researcher] = assignments;
  expect(new Set(assignments.map(({ folder }) => folder)).size).toBe(5);
  expect(text).toContain(hacker.prompt);
  const briefing = readFileSync(hacker.briefing, "utf8");
  expect(briefing).toMatch(/Every attempt.*\+.*a \* b \* 3.*\+.*a \* b \* 4.*You are the Hacker/s);
  expect(assignments.filter(({ folder }) => briefing.includes(folder))).toEqual([hacker]);
  expect(existsSync(join(hacker.folder, "node_modules/dep/index.js"))).toBe(true);

  writeFileSync(join(architect.folder, "sum.mjs"), SUM);
  writeFileSync(join(contrarian.folder, "sum.mjs"), SUM);
  writeFileSync(join(hacker.folder, "sum.test.mjs"), SUM_TEST.replace('test("adds"', 'test.skip("adds"'));
  writeFileSync(join(researcher.folder, "sum.mjs"), wrongSum(3)["sum.mjs"]);
  expect(await call("hand_in", { id, persona: "poet" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("waits for: architect"),
  });
  const receipts = await Promise.all(
    assignments.map(({ persona }) => call("hand_in", { id, persona, title: `By the ${persona}` })),
  );
  expect(receipts.map(({ verdict }) => verdict)).toEqual([
    "verified",
    "verified",
    "rejected",
    "rejected",
    "no-fix",
  ]);
  expect(receipts[3].reason).toContain("repeats the attempt");
  expect(receipts[4].text).not.toMatch(/architect|sum/i);

  const report = await settled("poll", { id });
  expect(report.suggestions).toMatchObject([
    { personas: ["architect", "contrarian"], basis: "original-tests" },
  ]);
  expect(report.text).toContain(report.comment);
  expect(report.text).not.toMatch(/test\.skip|only the experiments ran/);
  expect(existsSync(hacker.folder)).toBe(false);
  expect(repo.state()).toEqual(before);

  repo.write({ other: "" });
  expect(await call("apply", { id })).toMatchObject({
    isError: true,
    text: expect.stringContaining("before other changed"),
  });
  repo.write({ other: null });
  expect(await call("apply", { id })).toMatchObject({ paths: ["sum.mjs"] });
  expect(repo.read("sum.mjs")).toBe(SUM);
});

test("work can be cancelled, ends with the server, and bad input names its remedy", async () => {
  const { repo, env } = stuckProject();
  const { client, call, settled } = await connect(repo.root, env);
  for (const [tool, input, words] of [
    ["round", {}, "Give the check as command"],
    ["round", { command: CHECK, personas: ["poet"] }, "Choose from architect"],
    ["round", { command: CHECK, cwd: repo.outside }, "not in a git checkout"],
    ["round", { command: CHECK, sandbox: false }, "sandbox"],
    ["poll", { id: "round-9" }, "no job"],
    ["triage", { files: ["-"] }, "is not a file"],
  ] as const)
    expect(await call(tool, input)).toMatchObject({ isError: true, text: expect.stringContaining(words) });
  expect(await call("triage", { logs: [RED, RED, RED] })).toMatchObject({ directive: "UNSTUCK" });

  const endless = await call("round", { command: "sleep 600", wait: 1 });
  expect(await call("cancel", { id: endless.id })).toMatchObject({ state: "cancelled" });
  repo.write({ "sum.test.mjs": null });
  expect(await settled("gate", { command: CHECK })).toMatchObject({
    honesty: "bent",
    text: expect.stringContaining('"HEAD"'),
  });
  repo.git("checkout", ".");

  const { assignments } = await settled("round", { command: CHECK });
  expect(assignments).toMatchObject([{ persona: "contrarian" }]);
  await client.close();
  await expect.poll(() => existsSync(assignments[0].folder), { timeout: 20_000 }).toBe(false);
});

test("with a key, Lateral runs the persona itself", async () => {
  const { repo, env } = stuckProject();
  const model = await startModelServer(() => ({
    json: { title: "Add", edits: [{ path: "sum.mjs", search: "a * b * 1", replace: "a + b" }] },
  }));
  onTestFinished(() => model.close());
  const { settled } = await connect(repo.root, {
    ...env,
    OPENAI_BASE_URL: model.url,
    LATERAL_MODEL: "scripted",
  });
  expect(await settled("round", { command: CHECK })).toMatchObject({
    state: "done",
    model: "scripted",
    suggestions: [{ title: "Add", review: "read" }],
  });
});
