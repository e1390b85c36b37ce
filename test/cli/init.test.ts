import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { ciWith, workflowsOf } from "../setup/repositories.ts";
import { freePort } from "../support/free-port.ts";
import { startModelServer } from "../support/model-server.ts";
import { callLateral } from "./call.ts";

const ACTION = ["--action", "acme/lateral@v1"];

function repository(workflows: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "lateral-init-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of [".git", ".github/workflows", "src"])
    mkdirSync(join(root, folder), { recursive: true });
  const path = (name: string) => join(root, ".github/workflows", name);
  const write = (name: string, text: string) => writeFileSync(path(name), text);
  for (const [name, text] of Object.entries(workflows)) write(name, text);
  // From a sub-folder, and with no model but the test's own.
  async function lateral(args: string[], env = {}) {
    const { code, ...printed } = await callLateral(join(root, "src"), args, env);
    return { status: code, ...printed };
  }
  return { path, write, lateral, read: (name: string) => readFileSync(path(name), "utf8") };
}

describe("init", () => {
  test("writes the files, and says what it left out and what to do next", async () => {
    const { lateral, read } = repository(workflowsOf("javascript"));
    const { status, stdout } = await lateral(["init"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Because it releases, deploys or publishes:\n +ci.yml: job release/);
    expect(stdout).toContain("Replace OWNER/lateral@v0");
    expect(stdout).toContain("--forks");
    expect(read("lateral.yml")).toContain('workflows: ["CI"]');
    expect(read("lateral-gate.yml")).toContain("pnpm build");
  });

  test("changes nothing when run again, and keeps the earlier choices", async () => {
    const { lateral } = repository(workflowsOf("go"));
    await lateral(["init", "--forks", ...ACTION]);
    const { files } = JSON.parse((await lateral(["init", "--json"])).stdout);
    expect(files).toEqual([
      { path: ".github/workflows/lateral.yml", status: "unchanged" },
      { path: ".github/workflows/lateral-gate.yml", status: "unchanged" },
      { path: ".github/workflows/lateral-sweep.yml", status: "unchanged" },
    ]);
  });

  test("replaces a file only with --force, and never writes through a link", async () => {
    const { lateral, path, read } = repository({ ...workflowsOf("rust"), "mine.txt": "mine" });
    symlinkSync(path("mine.txt"), path("lateral-gate.yml"));
    expect(await lateral(["init"])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("--force"),
    });
    expect(existsSync(path("lateral.yml"))).toBe(false);
    expect((await lateral(["init", "--force"])).stdout).toMatch(/replaced +\S+lateral-gate.yml/);
    expect(read("mine.txt")).toBe("mine");
  });

  test.each([
    [{}, [], 2, "runs on pull requests"],
    [ciWith({ test: {} }), ["--action", "lateral"], 2, "OWNER/REPO@REF"],
    [{ ...ciWith({ test: {} }), "../lateral.yml": "mode: fast" }, [], 2, "is invalid"],
    [ciWith({ test: { environment: "live" } }), [], 1, "No job of CI can run in the gate"],
  ])("explains why it cannot write a gate (%#)", async (files, args, status, message) => {
    const { lateral, path } = repository(files);
    const run = await lateral(["init", ...args]);
    expect([run.status, run.stdout + run.stderr]).toEqual([status, expect.stringContaining(message)]);
    expect(existsSync(path("lateral-gate.yml"))).toBe(false);
  });
});

describe("init in a repository", () => {
  const CI = ciWith({ test: {} });
  const hasKey = (gate: string) => /^cache-mode: read$/m.test(gate);

  /** A GitHub that gives one answer. */
  async function answering(status: number, body: object) {
    const server = createServer((_, response) => response.writeHead(status).end(JSON.stringify(body)));
    const port = await freePort();
    await once(server.listen(port, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    return { GH_REPO: "acme/shop", GITHUB_API_URL: `http://127.0.0.1:${port}` };
  }

  test.each([
    ["public", 200, { private: false }, true],
    ["private", 200, { private: true }, false],
    ["hidden", 404, {}, false],
    ["not known, for a rate limit,", 403, {}, true],
  ])("that is %s writes cache-mode or not", async (_, status, body, expected) => {
    const { lateral, read } = repository(CI);
    const { stdout } = await lateral(["init"], await answering(status, body));
    expect(hasKey(read("lateral-gate.yml"))).toBe(expected);
    expect(stdout.includes("Older versions of actionlint")).toBe(expected);
  });

  test("that is public keeps --no-forks, but brings a released gate up to date", async () => {
    const env = await answering(200, { private: false });
    const { lateral, read } = repository(workflowsOf("released"));
    await lateral(["init", "--force"], env);
    expect(hasKey(read("lateral-gate.yml"))).toBe(true);
    await lateral(["init", "--force", "--no-forks"], env);
    expect((await lateral(["init"], env)).status).toBe(0);
    expect(hasKey(read("lateral-gate.yml"))).toBe(false);
  });

  test("with only another CI writes a triage workflow that hears of it, and says how to get a gate", async () => {
    const { lateral, read, write } = repository({ "../../Jenkinsfile": "pipeline {}" });
    const { status, stdout } = await lateral(["init", ...ACTION]);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/follows Jenkins.*into the gate by hand/)]);
    const { on } = parse(read("lateral.yml"));
    expect(on).toMatchObject({ check_suite: { types: ["completed"] }, status: null });
    expect(on).not.toHaveProperty("workflow_run");
    expect((await lateral(["doctor"])).stdout).toMatch(/is missing.\n.*into the gate by hand/);

    write("lateral-gate.yml", readFileSync("examples/lateral-gate.yml", "utf8"));
    expect((await lateral(["doctor"])).status).toBe(0);
  });

  test("listens for a CI that has no file, once told to", async () => {
    const { lateral, read } = repository(CI);
    await lateral(["init", "--other-ci"]);
    expect((await lateral(["init"])).status).toBe(0);
    expect(Object.keys(parse(read("lateral.yml")).on)).toEqual(
      expect.arrayContaining(["status", "workflow_run"]),
    );
  });
});

describe("doctor", () => {
  test("passes the release's workflows, and says what to update until init has done so", async () => {
    const { lateral } = repository({ ...workflowsOf("released"), "../../.travis.yml": "" });
    const triage = async () => {
      const { ok, checks } = JSON.parse((await lateral(["doctor", "--json"])).stdout);
      return { ok, ...checks.find(({ name }) => name === "triage") };
    };
    const updates = [
      '"Preview"',
      "Travis CI",
      "60 idle days",
      "self-test",
      "checks: read",
      "statuses: read",
      "--force",
    ];
    const details = updates.map((words) => expect.stringContaining(words));
    expect(await triage()).toMatchObject({ ok: true, status: "note", details });
    await lateral(["init", "--force"]);
    expect(await triage()).toMatchObject({ ok: true, status: "ok", details: [] });
  });

  test.each([
    [[], {}, "GH_REPO"],
    [[], { GH_REPO: "acme/shop", GITHUB_API_URL: "http://127.0.0.1:9" }, "gh auth token"],
    [["--wait", "soon"], {}, "whole number"],
  ])("--live says what it lacks (%#)", async (args, env, message) => {
    const run = await repository({}).lateral(["doctor", "--live", ...args], env);
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("passes after init, and names each later fault", async () => {
    const { lateral, write, read, path } = repository(ciWith({ test: {} }));
    await lateral(["init", ...ACTION]);
    expect(await lateral(["doctor"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("matches CI"),
    });

    write("ci.yml", read("ci.yml").replace("npm test", "npm run all").replace('"CI"', '"Checks"'));
    write("lateral-gate.yml", read("lateral-gate.yml").replace("contents: read", "contents: write"));
    write("../lateral.yml", "workflows: [ci.yml, Gone]");
    const { status, stdout } = await lateral(["doctor", "--json"], { OPENAI_BASE_URL: "nonsense" });
    const { ok, checks } = JSON.parse(stdout);
    expect([status, ok]).toEqual([1, false]);
    expect(checks.map((check) => [check.name, check.status, check.details[0]])).toEqual([
      ["config", "problem", expect.stringContaining('"Gone"')],
      ["model", "problem", expect.stringContaining("OPENAI_BASE_URL")],
      ["gate", "problem", expect.stringContaining("read-only token")],
      ["triage", "problem", expect.stringContaining('"Checks"')],
      ["drift", "problem", expect.stringContaining("npm run all")],
    ]);

    rmSync(path("lateral-gate.yml"));
    expect((await lateral(["doctor"])).stdout).toMatch(/lateral-gate.yml is missing.\n.*Run `lateral init`/);
  });

  test.each([
    [{ json: { ok: true } }, 0, "small answers", "chat"],
    [{ json: { ok: true } }, 0, "small answers", "responses"],
    [{ status: 401, error: "Incorrect API key" }, 1, "OPENAI_API_KEY", "chat"],
  ])("asks the model once (%#)", async (reply, status, message, api) => {
    const server = await startModelServer(() => reply);
    onTestFinished(() => server.close());
    const { lateral } = repository(ciWith({ test: {} }));
    await lateral(["init", ...ACTION]);
    const run = await lateral(["doctor"], {
      OPENAI_BASE_URL: server.url,
      LATERAL_MODEL: "small",
      LATERAL_API: api,
    });
    expect(run).toMatchObject({ status, stdout: expect.stringContaining(message) });
    expect(server.requests).toMatchObject([{ api }]);
  });
});
