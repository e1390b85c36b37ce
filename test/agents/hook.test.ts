import { globSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readEvent } from "../../src/entry/hooks/events.ts";
import { whyHold } from "../../src/entry/hooks/slow-work.ts";
import { Conversation } from "../../src/workspace/agent/conversation.ts";
import { useLateral } from "../cli/local.ts";
import { followEvent } from "./follow.ts";
import { eventOf, GREEN, RED, stuckProject, wrongSum } from "./scene.ts";

const lateral = useLateral();

function agent(files = {}) {
  const { repo, env } = stuckProject(files);
  let attempts = 1;
  const run = (output = RED, options = {}) => followEvent(eventOf(repo.root, output, options), env);
  return {
    repo,
    env,
    run,
    attempt(output = RED, options = {}) {
      repo.write(wrongSum(++attempts));
      return run(output, options);
    },
    hook(input: string, args = ["claude"], more = {}) {
      const { child, finished } = lateral.start(repo.root, ["hook", ...args], { ...env, ...more });
      child.stdin?.on("error", () => undefined).end(input);
      return finished;
    },
    stored: () => globSync(`${env.XDG_STATE_HOME}/lateral/agents/*/*`),
  };
}

test("a dead end is told once, and again only after a pass", async () => {
  const { run, attempt, repo } = agent();
  expect([await run(), await attempt(RED, { command: "npm test | tail", failed: false })]).toEqual([
    null,
    null,
  ]);
  repo.write({ "new file.mjs": "" });
  expect((await attempt())?.replaceAll(repo.root, "ROOT")).toMatchInlineSnapshot(`
    "Lateral sees a dead end: the last 3 attempts at "node --test --test-isolation=none" failed the same way. Another small variation is unlikely to help.
    What has been tried:
    1. Before these changes: 1 failure, such as "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:".
    2. After a change to "sum.mjs": 1 failure, such as "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:".
    3. After a change to "sum.mjs", "new file.mjs": 1 failure, such as "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:".
    What keeps failing (text in quotes is the command's output):
    - "adds: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:"
    Other approaches are available. The \`round\` tool of the MCP server \`lateral\`, with the cwd "ROOT", looks for them in fresh contexts, needs no key, and reports only patches that pass the original tests. In a shell, the fixes that need no model are tried by \`lateral run -- node --test --test-isolation=none\`."
  `);
  expect([await attempt(), await attempt(GREEN), await attempt(), await attempt()]).toEqual([
    null,
    null,
    null,
    null,
  ]);
  expect(await attempt()).toContain("dead end");
});

test("a commit, the index and a check's own output are no attempt", async () => {
  const { run, attempt, repo, env } = agent();
  await run();
  await attempt();
  repo.git("add", "-A");
  expect(await run()).toBeNull();
  repo.commit("Try");
  expect(await run()).toBeNull();
  repo.write({ "__pycache__/a.pyc": "1", "test.log": "2", "junit.xml": "3" });
  expect(await run()).toBeNull();
  repo.write({ seen: "4" });
  expect(await run(RED, { command: "npm test | tee seen" })).toBeNull();
  repo.write({ "out.json": "5" });
  expect(
    await followEvent(JSON.stringify({ ...JSON.parse(eventOf(repo.root, RED)), duration_ms: 900 }), env),
  ).toBeNull();
  repo.commit("Try again", { ...wrongSum(9), __pycache__: null, "test.log": null, "junit.xml": null });
  expect(await run()).toContain('3. After a change to "sum.mjs"');
});

test("conversations and repositories are followed apart, wherever in one the command runs", async () => {
  const [one, other] = [agent({ "sub/a": "" }), agent()];
  await one.attempt();
  await one.attempt(RED, { command: "cd sub && npm test" });
  expect(await one.attempt(RED, { session: "two" })).toBeNull();
  expect(await followEvent(eventOf(other.repo.root, RED), one.env)).toBeNull();
  expect(await one.run()).toContain("dead end");
});

test("bad luck is named once, and is never a dead end", async () => {
  const { attempt } = agent();
  const reset =
    "npm error code ECONNRESET\nnpm error network request to https://example.com/a failed, reason: socket hang up";
  expect(await attempt(reset)).toMatch(/transient failure.*run again/);
  expect([await attempt(reset), await attempt(reset)]).toEqual([null, null]);
});

test("the repository's stuckAfter holds", async () => {
  const { attempt } = agent({ ".github/lateral.yml": "stuckAfter: 2\n" });
  await attempt();
  expect(await attempt()).toContain("the last 2 attempts");
});

test("the history is private, holds no secret of a command or its output, and outlives a damaged file", async () => {
  const { attempt, stored } = agent();
  const token = `ghp_${"a1B2".repeat(9)}`;
  const withToken = () =>
    attempt(RED.replace("equal:", `equal: ${token}`), { command: `GH_TOKEN=${token} npm test` });
  await withToken();
  writeFileSync(join(stored()[0], "../0000000000001-1.json"), "{");
  await withToken();
  expect(await withToken()).toMatch(/dead end(?!.*ghp_)/s);
  expect(stored().filter((path) => readFileSync(path, "utf8").includes(token))).toEqual([]);
  expect(statSync(join(stored()[0], "..")).mode & 0o77).toBe(0);
});

test("the history is bounded", () => {
  const { env, repo, stored } = agent();
  vi.stubEnv("XDG_STATE_HOME", env.XDG_STATE_HOME);
  const run = {
    command: "make",
    folder: "",
    tree: { head: null, files: [] },
    attempt: "",
    changed: [],
    passed: false,
    total: null,
    reading: null,
  };
  let now = Date.now();
  using _ = vi.spyOn(Date, "now").mockImplementation(() => now);
  const conversation = Conversation.of(repo.root, "long");
  const idOf = (at: number) => String(at).padStart(40, "0");
  for (let at = 0; at < 100; at++, now += 60_000)
    conversation.add(
      run,
      new Map([
        [idOf(at), Buffer.from("new")],
        [idOf(999), Buffer.from("old")],
      ]),
    );
  expect(conversation.runs()).toHaveLength(30);
  expect([0, 70, 999].map((at) => conversation.content(idOf(at))?.toString())).toEqual([
    undefined,
    "new",
    "old",
  ]);
  expect(stored()).toHaveLength(61);
  for (let at = 0; at < 40; at++) Conversation.of(repo.root, `${at}`).add(run, new Map());
  expect(readdirSync(join(env.XDG_STATE_HOME, "lateral/agents"))).toHaveLength(30);
});

test("of parallel calls, one tells of the dead end, and none touches the repository", async () => {
  const { attempt, hook, repo } = agent();
  await attempt();
  await attempt();
  repo.write(wrongSum(9));
  const before = repo.state();
  const replies = await Promise.all([1, 2, 3, 4].map(() => hook(eventOf(repo.root, RED))));
  expect(replies.map(({ code, stderr }) => [code, stderr])).toEqual(Array(4).fill([0, ""]));
  expect(replies.flatMap(({ stdout }) => (stdout ? JSON.parse(stdout) : []))).toEqual([
    {
      hookSpecificOutput: {
        hookEventName: "PostToolUseFailure",
        additionalContext: expect.stringContaining("last 3 attempts"),
      },
    },
  ]);
  expect(repo.state()).toEqual(before);
});

test("whatever is wrong, the agent gets silence and status 0", async () => {
  const { hook, repo } = agent();
  const red = eventOf(repo.root, RED);
  const replies = await Promise.all([
    hook("\0{"),
    hook(eventOf("/no/such/folder", RED)),
    hook(red, ["claude"], { XDG_STATE_HOME: repo.path("sum.mjs") }),
    hook(red, ["claude"], { PATH: "" }),
    hook(red, ["clod"]),
  ]);
  expect(replies.map(({ code, stdout }) => [code, stdout])).toEqual(Array(5).fill([0, ""]));
  expect(replies.map(({ stderr }) => stderr).join("")).toMatch(/^lateral: name the agent.*\n$/);
});

test("the stop hook holds an agent back once for a bent test, and only if asked to", async () => {
  const { attempt, run, hook, repo } = agent();
  const stop = JSON.stringify({ hook_event_name: "Stop", session_id: "one", cwd: repo.root });
  await attempt();
  expect(await whyHold(readEvent(stop))).toBeNull();
  repo.write({ "sum.test.mjs": repo.read("sum.test.mjs").replace('test("adds"', 'test.skip("adds"') });
  expect((await hook(stop)).stdout).toBe("");
  expect(JSON.parse((await hook(stop, ["claude", "--hold"])).stdout)).toEqual({
    decision: "block",
    reason: expect.stringMatching(/not honest.*sum\.test\.mjs:5 skips a test/s),
  });
  await run(GREEN);
  expect(await whyHold(readEvent(stop))).toBeNull();
});
