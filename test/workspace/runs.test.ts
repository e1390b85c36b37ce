import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { openCheckout } from "../../src/workspace/checkout.ts";
import { Pool } from "../../src/workspace/copies/pool.ts";
import { namesIn, textOf } from "../../src/workspace/files.ts";
import { MAX_OUTPUT_BYTES } from "../../src/workspace/process/output.ts";
import { GitRepo } from "../support/git-repo.ts";
import { environmentFor, lacks, MODES_OF_THIS_RUN, openOn, works } from "./support.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const PATIENCE = { timeout: 30_000 };
const canTrace = works("setsid", "true") && existsSync("/proc/self");

/** A script that leaves three sleepers: a child, a daemon, and a daemon without an environment. */
function sleepers(): { script: string; count(): number } {
  const seconds = `300.${randomInt(1e9)}`;
  const isSleeper = (pid: string) =>
    /^\d+$/.test(pid) && textOf(`/proc/${pid}/cmdline`) === `sleep\0${seconds}\0`;
  return {
    script: `sleep ${seconds} & (cd /; setsid sleep ${seconds} &); (env -i setsid sleep ${seconds} &)`,
    count: () => namesIn("/proc").filter(isSleeper).length,
  };
}

describe.for(MODES_OF_THIS_RUN)("a run with %s", (mode) => {
  const it = test.skipIf(lacks(mode));
  const tracing = test.skipIf(lacks(mode) || !canTrace);
  const sandboxed = test.runIf(mode !== "no sandbox" && !lacks(mode));

  it("takes its words as they are, has no input, and keeps its output in order", async (context) => {
    using repo = new GitRepo({ a: "" });
    const script = 'cat; echo "$1"; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; printf 5; exit 3';
    const { run, checkout } = await openOn(context, mode, repo, ["sh", "-c", script, "sh", "$HOME; *"]);
    const result = await run({ commit: checkout.head, changes: [] });
    expect(result).toMatchObject({ ended: "failed", exitCode: 3 });
    expect(readFileSync(result.logPath, "utf8")).toBe("$HOME; *\n2\n3\n4\n5");
  });

  it("holds no keys but those that are passed on", async (context) => {
    using repo = new GitRepo({ ".gitignore": ".env\n" });
    repo.write({ ".env": `PORT=80\nAPI_KEY=plain\nOTHER=${TOKEN}\nWANTED_TOKEN=kept\n` });
    const gone = {
      OPENAI_BASE_URL: "x",
      INPUT_A: "x",
      ACTIONS_CACHE_URL: "x",
      GITHUB_ENV: "x",
      NODE_TEST_CONTEXT: "x",
      GIT_DIR: "x",
      SSH_AUTH_SOCK: "x",
      PGPASSWORD: "x",
      MY_KEY: "a-long-plain-secret",
      COPY: "is a-long-plain-secret",
      INNOCENT: TOKEN,
      DB: `postgres://u:${"pa55"}word@packages.example/db`,
    };
    const kept = {
      CI: "true",
      EMPTY: "",
      TOKENIZERS_PARALLELISM: "false",
      KEYBOARD: "us",
      WANTED_TOKEN: "kept",
    };
    const { log, warnings } = await openOn(context, mode, repo, "env; cat .env", {
      env: { ...gone, ...kept },
      passEnv: ["WANTED_TOKEN"],
    });
    const lines = (await log()).split("\n");
    expect(lines.filter((line) => (line.split("=")[0] ?? "") in gone)).toEqual([]);
    expect(lines).toEqual(expect.arrayContaining(Object.entries(kept).map((pair) => pair.join("="))));
    expect(lines.slice(-5).join(" ")).toMatch(
      /^PORT=80 API_KEY=(\[REDACTED\])? OTHER=\[REDACTED\] WANTED_TOKEN=kept $/,
    );
    expect(warnings).toEqual([expect.stringContaining(".env")]);
  });

  sandboxed("has a loopback and a /tmp of its own, unless it is given the network", async (context) => {
    const server = createServer((_, response) => response.end("host")).listen(0, "127.0.0.1");
    context.onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    const program = `fs.mkdirSync("/tmp/mine");
      const ask = () => http.get("http://127.0.0.1:${port}", (reply) => reply.on("data", (text) => { console.log(String(text)); process.exit(); }));
      http.createServer((_, reply) => reply.end("own")).on("error", ask).listen(${port}, "127.0.0.1", ask);`;
    using repo = new GitRepo({ a: "" });
    const { log } = await openOn(context, mode, repo, ["node", "-e", program], { parallel: 2 });
    expect(await Promise.all([log(), log()])).toEqual(["own\n", "own\n"]);
    expect(await (await openOn(context, mode, repo, ["node", "-e", program], { network: true })).log()).toBe(
      "host\n",
    );
  });

  tracing("leaves no process behind when it ends, times out or is closed", async (context) => {
    using repo = new GitRepo({ end: "" });
    const { script, count } = sleepers();
    const hasty = await openOn(context, mode, repo, `${script}; sleep 300`, { timeoutMs: 300 });
    const job = { commit: hasty.checkout.head, changes: [] };
    expect(await hasty.run(job)).toMatchObject({ ended: "timed-out", exitCode: null });
    await vi.waitFor(() => expect(count()).toBe(0), PATIENCE);

    const { run, log, close } = await openOn(context, mode, repo, `${script}; test -e end || wait`, {
      parallel: 1,
    });
    const { ended, logPath } = await run(job);
    expect(ended).toBe("passed");
    await vi.waitFor(() => expect(count()).toBe(0), PATIENCE);
    const runs = Promise.allSettled([log({ end: null }), log({ end: null })]);
    await vi.waitFor(() => expect(count()).toBe(3), PATIENCE);
    await close();
    expect((await runs).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
    await vi.waitFor(() => expect([count(), existsSync(dirname(logPath))]).toEqual([0, false]), PATIENCE);
    await expect(run(job)).rejects.toThrow("stopped");
  });

  tracing("ends when Lateral is killed, and the next start sweeps up", async (context) => {
    using repo = new GitRepo({ a: "" });
    const { script, count } = sleepers();
    const TMPDIR = repo.path("../temp");
    mkdirSync(TMPDIR);
    const local = new URL("../../src/workspace/", import.meta.url);
    const options = {
      command: ["sh", "-c", `${script}; wait`],
      timeoutMs: 60_000,
      sandbox: mode !== "no sandbox",
      network: false,
      passEnv: [],
      sandboxPaths: [],
    };
    const program = `import { openCheckout } from "${local}checkout.ts"; import { openWorkspace } from "${local}workspace.ts";
      const checkout = await openCheckout({ cwd: "." });
      const options = { ...${JSON.stringify(options)}, env: process.env };
      await (await openWorkspace(checkout, options)).withCopy({ commit: checkout.head, changes: [] }, (copy) => copy.run(options.command));`;
    const before = repo.state();
    const lateral = spawn(process.execPath, ["--input-type=module", "-e", program], {
      cwd: repo.root,
      env: { ...environmentFor(mode, repo), TMPDIR },
      stdio: "inherit",
    });
    context.onTestFinished(() => void lateral.kill("SIGKILL"));
    await vi.waitFor(() => expect(count()).toBe(3), PATIENCE);
    lateral.kill("SIGKILL");
    await once(lateral, "exit");
    await vi.waitFor(() => expect(count()).toBe(0), PATIENCE);
    expect(repo.state()).toEqual(before);
    expect(readdirSync(TMPDIR)).toHaveLength(2);
    vi.stubEnv("TMPDIR", TMPDIR);
    await (await openCheckout({ cwd: repo.root }).finally(() => vi.unstubAllEnvs())).close();
    await vi.waitFor(() => expect(readdirSync(TMPDIR)).toEqual([]), PATIENCE);
  });

  it("tells a command that cannot start from one that fails", async (context) => {
    using repo = new GitRepo({
      plain: "",
      broken: { executable: "#!/no/such/interpreter" },
      fine: { executable: "#!/bin/sh" },
    });
    await expect(openOn(context, mode, repo, ["no-such-command"])).rejects.toThrow(
      /'no-such-command' was not found/,
    );
    await expect(openOn(context, mode, repo, ["./plain"])).rejects.toThrow(/not an executable/);
    const broken = await openOn(context, mode, repo, ["./broken"]);
    expect((await broken.run({ commit: broken.checkout.head, changes: [] })).ended).toBe("not-started");
    expect(await (await openOn(context, mode, repo, ["./fine"])).log({ fine: null })).toContain("./fine");
  });
});

test("endless output is cut off", async (context) => {
  using repo = new GitRepo({ a: "" });
  const { run, checkout } = await openOn(context, "no sandbox", repo, ["cat", "/dev/zero"]);
  const { ended, logPath } = await run({ commit: checkout.head, changes: [] });
  expect(ended).toBe("too-much-output");
  expect(statSync(logPath).size).toBeLessThan(MAX_OUTPUT_BYTES * 1.01);
});

test("a bubblewrap that does not work is a warning", async (context) => {
  using repo = new GitRepo({ a: "" });
  repo.write({ "../bin/bwrap": { executable: "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1" } });
  const workspace = await openOn(context, "bubblewrap", repo, "echo ran", {
    env: { PATH: `${repo.path("../bin")}:${process.env.PATH}` },
  });
  expect(workspace).toMatchObject({
    sandboxed: false,
    warnings: [expect.stringMatching(/no namespaces.*without a sandbox/)],
  });
  expect(await workspace.log()).toBe("ran\n");
});

test("a pool lends each thing to one user at a time", async () => {
  let made = 0;
  const pool = new Pool(2, () => ({ id: ++made, users: 0 }));
  const use = async (thing: { id: number; users: number }) => {
    const users = ++thing.users;
    await Promise.resolve();
    thing.users--;
    return [thing.id, users];
  };
  expect(await Promise.all([1, 2, 3, 4].map(() => pool.lend(use)))).toEqual([
    [1, 1],
    [2, 1],
    [1, 1],
    [2, 1],
  ]);
});
