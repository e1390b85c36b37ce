import { spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import type { TriageResult } from "../../src/core/results.ts";
import { leakedPieces, PLANTED, type Planted, plant } from "../logs/credentials.ts";
import { failedJob, fixture } from "../logs/helpers.ts";
import { type Run, useBundle } from "./bundle.ts";
import { callLateral } from "./call.ts";

const { folder, lateral, shell, file } = useBundle();
const VITEST = fixture("vitest");

function documentOf({ status, stdout, stderr }: Pick<Run, "status" | "stdout" | "stderr">): TriageResult {
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return JSON.parse(stdout);
}

async function call(args: string[]) {
  const { code, ...printed } = await callLateral(folder, args);
  return { status: code, ...printed };
}

function files(logs: (string | Buffer)[]): string[] {
  return logs.map((log, index) => file(`${index + 1}.log`, log));
}

async function triage(logs: (string | Buffer)[], ...options: string[]): Promise<TriageResult> {
  return documentOf(await call(["triage", "--json", ...options, ...files(logs)]));
}

describe("the program", () => {
  it("prints its version and its help", () => {
    expect(lateral(["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
    expect(lateral(["triage", "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("--excerpt-chars <N>"),
    });
    expect(lateral([])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("triage") });
  });

  it.each([
    ["triag", /unknown command 'triag'.*Did you mean triage/],
    ["triage --json", /missing required argument 'LOG'/],
    ["triage --jsn a.log", /unknown option '--jsn'/],
    ["triage --excerpt-chars 6k a.log", /'6k' is invalid\. Give a whole number/],
    ["triage --excerpt-chars -1 a.log", /'-1' is invalid/],
    ["triage - -", /standard input can be read only once/],
    ["triage --json -", /standard input is empty/],
    ["triage --json a.log gone.log", /'gone.log' does not exist\. Check the path/],
    ["triage dist", /'dist' is a directory\. Pass the log files/],
    ["triage logs.zip", /'logs.zip' is not text\. If it is an archive, unpack it/],
    ["triage loop.log", /'loop.log' cannot be read: too many symbolic links/],
  ])("refuses `%s` in one line", async (args, message) => {
    file("a.log", VITEST);
    shell("ln -sfn loop.log loop.log");
    file("logs.zip", Buffer.concat([Buffer.from("PK\x03\x04"), gzipSync(VITEST)]));
    // Only a process of its own has a standard input.
    const run = args.endsWith(" -") ? lateral(args.split(" ")) : await call(args.split(" "));
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/^lateral: .*\n$/) });
    expect(run.stderr).toMatch(message);
  });

  it("gives a slow reader all of a large output, and is quiet when the reader leaves", () => {
    const logs = Array(60).fill(file("a.log", VITEST)).join(" ");
    const whole = shell(`lateral triage --json ${logs} | (sleep 1; cat)`);
    expect(whole.stdout.length).toBeGreaterThan(2 ** 17);
    expect(documentOf(whole).pushes).toHaveLength(60);
    expect(shell(`lateral triage --json ${logs} | head -c 1`)).toMatchObject({
      status: 0,
      stdout: "{",
      stderr: "",
    });
  });

  it.skipIf(!existsSync("/dev/full"))("does not pass off a full disk as success", () => {
    const run = shell(`lateral triage ${file("a.log", VITEST)} > /dev/full`);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("no space left") });
  });

  const olderNode = (process.env.PATH ?? "")
    .split(delimiter)
    .map((path) => join(path, "node"))
    .find((node) => /^v2[0-3]\./.test(spawnSync(node, ["--version"], { encoding: "utf8" }).stdout ?? ""));

  it.skipIf(!olderNode)("answers the same on an older Node", () => {
    const args = ["triage", "--json", ...files([VITEST, VITEST, gzipSync(VITEST)])];
    const older = spawnSync(olderNode ?? "", ["dist/cli.js", ...args], { cwd: folder, encoding: "utf8" });
    expect(documentOf(older)).toEqual(documentOf(lateral(args)));
  });
});

describe("triage", () => {
  const broken = (names: string): string =>
    failedJob([...names].map((name) => `src/a.c:1:1: error: 'var_${name}' undeclared`).join("\n"));
  const MISHAPS: Record<string, string> = {
    network: failedJob("npm error code ECONNRESET\nnpm error network aborted"),
    secret: failedJob("Error: Input required and not supplied: token"),
    bare: failedJob("working"),
  };

  it.each([
    ["a a a", "UNSTUCK", "spinning", /last 3 pushes failed the same way/],
    ["a b a b", "UNSTUCK", "oscillation", /swing/],
    ["a ab ac", "UNSTUCK", "no-drift", /outlived/],
    ["abcdefghijklmnop abcdefghijkl abcdefghijk abcdefghij", "UNSTUCK", "diminishing-returns", /10 failures/],
    ["a a", "CONTINUE", null, /too early.*2 pushes/],
    ["abc ab d", "CONTINUE", null, /fixed 2 and brought 1 new/],
    ["a b b", "CONTINUE", null, /changed nothing/],
    ["bare bare bare", "CONTINUE", null, /no evidence of a dead end/],
    ["a a a network", "RETRY", null, /Run it again/],
    ["a a a secret", "WAIT", null, /secret or a permission/],
  ])("takes the pushes %s for %s", async (history, directive, pattern, reason) => {
    const logs = history.split(" ").map((push) => MISHAPS[push] ?? broken(push));
    expect(await triage(logs)).toMatchObject({ directive, pattern, reason: expect.stringMatching(reason) });
  });

  it("describes each push, within the excerpt's budget", async () => {
    const [bare, real] = (await triage([MISHAPS.bare ?? "", VITEST], "--excerpt-chars", "300")).pushes;
    expect(bare).toMatchObject({ kind: "unknown", fingerprint: null, failures: [] });
    expect(real).toMatchObject({ kind: "code", fingerprint: expect.any(String) });
    expect(real?.failures[0]).toMatchObject({ id: expect.any(String), message: expect.any(String) });
    expect(real?.excerpt).toMatch(/^.{100,300}$/s);
  });

  it("gives one fingerprint however the log was saved or handed over", () => {
    const windows = `\ufeff${VITEST.replaceAll("\n", "\r\n")}`;
    const saved = files([
      VITEST,
      windows,
      windows.replaceAll("\n", "\n\ufeff"),
      Buffer.from(windows, "utf16le"),
      gzipSync(Buffer.from(VITEST, "utf16le").swap16()),
      Buffer.from(Buffer.from(VITEST).toString("latin1").replaceAll("\n", "\xff\0\n"), "latin1"),
    ]);
    const script = `mkfifo pipe; cat 1.log > pipe & cat 5.log | lateral triage --json ${saved.join(" ")} pipe -`;
    const fingerprints = documentOf(shell(script)).pushes.map(({ fingerprint }) => fingerprint);
    expect(fingerprints[0]).toEqual(expect.any(String));
    expect(fingerprints).toEqual(Array(8).fill(fingerprints[0]));
  });

  it("shows the verdict, then the pushes, then the latest log", () => {
    const { stdout } = lateral(["triage", ...files(["a", "a", "a"].map(broken))]);
    expect(stdout).toMatch(
      /^UNSTUCK \(spinning\)\n.*\n\nPush +Log +Kind.*\n(?:\d +\d\.log +code .*var_a.*\n){3}/,
    );
    expect(stdout).toContain("| src/a.c:1:1: error: 'var_a' undeclared");
  });

  it.each([[[]], [["--json"]]])("lets no log or file name control the terminal with %j", (options) => {
    const hostile = "\x1b]0;title\x07\x1b[2J\x1bP+q\x9b31m\x9d\x7f\b";
    const log = file(`${hostile}.log`, `src/a.c:1:1: error: ${hostile} is undeclared\n`);
    const { stdout } = lateral(["triage", ...options, log]);
    expect(stdout).toContain("is undeclared");
    expect(stdout + lateral(["triage", hostile]).stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe("credentials", () => {
  const halves = ({ secret }: Planted): string =>
    `\x1b[1m${secret.slice(0, 9)}\x1b[31m${secret.slice(9)}\x1b[0m`;

  async function leaks(logOf: (planted: Planted) => string): Promise<string[]> {
    const { pushes } = await triage(PLANTED.map(logOf));
    return PLANTED.flatMap((planted, index) => {
      expect(pushes[index]?.excerpt).toContain("refused");
      const fields = Object.entries(pushes[index] ?? {});
      return fields
        .filter(([, value]) => leakedPieces(planted.secret, JSON.stringify(value)).length > 0)
        .map(([field]) => `${plant(planted)} in ${field}`);
    });
  }

  it.each([
    ["an error", "Error: refused: §"],
    ["a diagnostic", "src/a.c:3:1: error: refused: §"],
    ["an unknown checker's diagnostic", "src/a.zig:3:1: refused: §"],
    ["a test's message", "FAILED tests/test_a.py::test_login - refused: §\n=== 1 failed in 0.1s ==="],
    ["a test's name", " FAIL  a.test.ts > refused: §\nError: no"],
  ])("stay out of every field when they are in %s, coloured or not", async (_, line) => {
    const logOf = (text: string): string => failedJob(line.replace("§", () => text));
    expect(await leaks((planted) => logOf(plant(planted)))).toEqual([]);
    expect(await leaks((planted) => logOf(plant(planted, halves(planted))))).toEqual([]);
  });

  it("stay out when they are the body of a key whose first line is far above", async () => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const logs = [pem, pem.replace(/.+/g, "\x1b[31mweb-1  | $&\x1b[0m"), JSON.stringify({ error: pem })];
    const printed = JSON.stringify(
      await triage(
        logs.map((log) => failedJob(log)),
        "--excerpt-chars",
        "200",
      ),
    );
    expect(printed).toContain("[REDACTED]");
    expect(
      pem
        .split("\n")
        .slice(1, -2)
        .flatMap((row) => leakedPieces(row, printed)),
    ).toEqual([]);
  });

  // Colour codes and a long token count towards a limit and then vanish, so the cut end of the line is shown.
  it.each<[string, number, (room: number) => string]>([
    ["the limit on a raw line", 8192, (room) => "\x1b[m".repeat(room / 3)],
    ["the limit on a line's text", 2000, (room) => ` ghp_${"a".repeat(room - 5)}`],
    ["the limit on an excerpt's line", 500, (room) => ".".repeat(room)],
    ["the limit on a message", 300, (room) => ".".repeat(room)],
  ])("stay out when %s cuts them", async (_, limit, filler) => {
    for (const kept of [11, 19, 27]) {
      const cut = (planted: Planted): string => {
        const room = limit - kept - planted.template.indexOf("§") - "Error: refused ".length;
        return `Error: refused${filler(room).padEnd(room)} ${plant(planted)}\n`;
      };
      expect(await leaks(cut)).toEqual([]);
    }
  });
});
