import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { findProgram } from "../../src/workspace/process/programs.ts";
import { byPersona, ROUNDED, replacing } from "../e2e/scene.ts";
import { lacks } from "../workspace/support.ts";
import { workflowToken } from "./run-action.ts";
import { stepScene } from "./step-scene.ts";

const ROUNDS = byPersona({ hacker: replacing(ROUNDED, { title: "Round" }) });
const UPDATE = "apt-get update";
const INSTALL = "apt-get install -y bubblewrap";
const ALLOW = "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";

/**
 * A runner's PATH, on which `sudo` only notes what it is asked. As on Ubuntu 24.04, the image's package index is stale,
 * and bubblewrap fails until namespaces are allowed.
 */
function ubuntu(bin: string, { has = "", mirrors = "up" } = {}) {
  const script = (name: string, body: string) =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script(
    "packaged",
    `[ -e ${bin}/allowed ] || { echo "bwrap: setting up uid map: Permission denied" >&2; exit 1; }
    exec ${findProgram("bwrap", "/", process.env)} "$@"`,
  );
  script(
    "sudo",
    `echo "$*" >> ${bin}/asked; env >> ${bin}/seen
    case "$*" in
      "${UPDATE}") [ ${mirrors} = down ] || : > ${bin}/fresh; [ ${mirrors} = up ];;
      "${INSTALL}") [ -e ${bin}/fresh ] || { echo "E: Failed to fetch bubblewrap 404 Not Found" >&2; exit 100; }
        cp ${bin}/packaged ${bin}/bwrap;;
      "${ALLOW}") : > ${bin}/allowed;;
    esac`,
  );
  if (has.includes("bwrap")) script("bwrap", `exec ${bin}/packaged "$@"`);
  if (has.includes("namespaces")) script("allowed", "");
  const read = (name: string) => (existsSync(join(bin, name)) ? readFileSync(join(bin, name), "utf8") : "");
  return { asked: () => read("asked").split("\n").filter(Boolean), seen: () => read("seen") };
}

describe.skipIf(lacks("bubblewrap"))("the sandbox", () => {
  async function stepOn(runner: object, RUNNER_ENVIRONMENT: string, inputs = {}) {
    const scene = await stepScene({ model: ROUNDS });
    await scene.reach(SAMPLE_PUSHES);
    const PATH = scene.pathWithoutSandbox();
    const { asked, seen } = ubuntu(PATH, runner);
    const outcome = await scene.step({ bundled: true, inputs, env: { PATH, RUNNER_ENVIRONMENT } });
    expect(seen()).not.toContain("INPUT_");
    return { ...outcome, asked: asked(), requests: scene.model.requests.length };
  }

  test.each([
    [{}, [UPDATE, INSTALL, ALLOW]],
    [{ mirrors: "partly" }, [UPDATE, INSTALL, ALLOW]],
    [{ has: "namespaces" }, [UPDATE, INSTALL]],
    [{ has: "bwrap" }, [ALLOW]],
    [{ has: "bwrap namespaces" }, []],
  ])("is set up on a hosted runner with %j by %j", async (runner, commands) => {
    const { asked, report, outputs } = await stepOn(runner, "github-hosted");
    expect([asked, report.warnings, outputs.verified]).toEqual([commands, [], "2"]);
  });

  test.each([
    ["self-hosted", {}],
    ["", {}],
    ["github-hosted", { "install-sandbox": false }],
  ])("is left alone on a runner that is %j with %j", async (kind, inputs) => {
    const { asked, requests, summary } = await stepOn({}, kind, inputs);
    expect([asked, requests]).toEqual([[], 0]);
    expect(summary).toContain("`sudo apt-get update`");
  });

  test("is not installed for a step that has switched it off", async () => {
    expect(await stepOn({}, "github-hosted", { sandbox: false })).toMatchObject({ asked: [], requests: 5 });
  });

  test("that cannot be installed keeps the model out, and the cause is shown", async () => {
    const { asked, requests, summary } = await stepOn({ mirrors: "down" }, "github-hosted");
    expect([asked, requests]).toEqual([[UPDATE, INSTALL], 0]);
    expect(summary).toContain("404 Not Found");
    expect(summary).toContain("could not set bubblewrap up");
  });
});

describe("a token that may not react", () => {
  const inputs = { sandbox: false };
  async function withoutReactions(model = ROUNDS) {
    const scene = await stepScene({ model });
    const pull = await scene.reach(SAMPLE_PUSHES);
    const refusal = { status: 403, message: "Resource not accessible by integration" };
    scene.github.chooseFaults(({ method, path }) =>
      method !== "GET" && path.includes("/reactions") ? refusal : undefined,
    );
    return { ...scene, pull };
  }

  test("still comments, and takes a command only once", async () => {
    const { step, pull, ownComments, model, ledger } = await withoutReactions();
    expect((await step({ inputs })).outputs).toMatchObject({ directive: "UNSTUCK", verified: "2" });
    expect([ownComments(pull), pull.reactions]).toEqual([[expect.stringContaining("Round")], []]);
    await pull.comment("alice", "/lateral hacker");
    await step({ inputs });
    const requests = model.requests.length;
    await step({ inputs });
    expect([ownComments(pull).length, ledger(pull).rounds.length, model.requests.length]).toEqual([
      1,
      2,
      requests,
    ]);
  });

  test("leaves the round to a job that has begun it", async () => {
    const [asked, second] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const { step, pull, ledger } = await withoutReactions(async (request) => {
      asked.resolve();
      await second.promise;
      return ROUNDS(request);
    });
    const first = step({ inputs, bundled: true });
    await asked.promise;
    const { summary } = await step({ inputs, bundled: true }).finally(second.resolve);
    expect(summary).toContain("Another job is writing");
    expect([(await first).outputs.verified, ledger(pull).rounds.length]).toEqual(["2", 1]);
  });

  test("nor comment spends no tokens, and names the permission", async () => {
    const scene = await stepScene({ model: ROUNDS });
    const pull = await scene.reach(SAMPLE_PUSHES);
    const token = workflowToken(scene.github, {
      actions: "read",
      contents: "read",
      issues: "read",
      pull_requests: "read",
    });
    const { outputs, summary } = await scene.step({ inputs, token });
    expect([outputs.verified, outputs["comment-url"], pull.comments]).toEqual(["1", "", []]);
    expect([scene.model.requests, scene.model.reviews]).toEqual([[], []]);
    expect(summary).toContain("Add `pull-requests: write`");
  });
});
