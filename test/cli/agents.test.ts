import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { run } from "../../src/index.ts";
import { type ModelScript, startModelServer } from "../support/model-server.ts";
import { lacks, MODES } from "../workspace/support.ts";
import { callLateral } from "./call.ts";
import { brokenBranch, TEST } from "./local.ts";

const call = (tool: string, args: object) => ({ tool, arguments: args });
const SUBMIT = call("submit", { title: "Add", diagnosis: "It subtracts.", assumption: "", questions: [] });

async function runWith(script: ModelScript, flags: string[], env = {}) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const repo = brokenBranch();
  const args = [
    "run",
    "--json",
    "--no-experiments",
    "--trajectories",
    repo.path("../told"),
    ...flags,
    ...TEST,
  ];
  const { stdout, stderr } = await callLateral(repo.root, args, {
    OPENAI_BASE_URL: server.url,
    LATERAL_MODEL: "scripted",
    ...env,
  });
  return { server, repo, stderr, result: JSON.parse(stdout) };
}

test.skipIf(lacks(MODES[0]))(
  "a fix made by a command is verified, over Responses, and leaves a trajectory",
  async () => {
    const command = "sed -i 's/a - b/b + a/' sum.mjs && node --test";
    const { result, stderr, repo } = await runWith(
      ({ text }) => ({ calls: [text.includes("It changed sum.mjs") ? SUBMIT : call("run", { command })] }),
      ["--persona", "hacker"],
      { LATERAL_API: "responses" },
    );
    expect(result.suggestions).toMatchObject([
      { basis: "original-tests", patch: expect.stringContaining("b + a") },
    ]);
    expect(stderr).toMatch(/The Hacker runs `sed .* \([\d,]+ tokens spent\)/);
    expect(readFileSync(repo.path("../told/hacker.md"), "utf8")).toMatch(
      /command: sed.*exited with 0.*pass 2/s,
    );
    expect(repo.read("sum.mjs")).toContain("a - b");
  },
);

test("once a fix is verified, a persona that is still looking gets only a few more steps", async () => {
  const { promise: verified, resolve } = Promise.withResolvers<void>();
  const fix = call("edit", { path: "sum.mjs", search: "a - b", replace: "b + a" });
  const server = await startModelServer(async ({ text }) => {
    if (text.includes("You are the Hacker")) return { calls: [fix, SUBMIT] };
    await verified;
    return { calls: [call("read", { path: "sum.mjs" })] };
  });
  onTestFinished(() => server.close());
  vi.stubEnv("OPENAI_BASE_URL", server.url);
  const { attempts, suggestions } = await run({
    cwd: brokenBranch().root,
    command: TEST.slice(1),
    personas: ["hacker", "architect"],
    experiments: false,
    sandbox: false,
    onEvent: (event) => event.type === "verdict" && resolve(),
  });
  expect(suggestions).toHaveLength(1);
  expect(attempts[1]).toMatchObject({
    outcome: "over-budget",
    detail: expect.stringContaining("once a fix is verified"),
  });
  expect(server.requests).toHaveLength(6);
  expect(server.requests.slice(1).filter(({ text }) => text.includes("b + a"))).toEqual([]);
});
