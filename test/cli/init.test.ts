import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ciWith, workflowsOf } from "../setup/repositories.ts";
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
  test("writes both files, and says what it left out and what to do next", async () => {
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

describe("doctor", () => {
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
