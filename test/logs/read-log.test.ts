import { stripVTControlCharacters } from "node:util";
import { describe, expect, it } from "vitest";
import { fingerprintOf } from "../../src/logs/fingerprint.ts";
import { readLog } from "../../src/logs/read-log.ts";
import { actionStep, commandStep, failedJob, fixture, idsOf, jobLog, read, seeded } from "./helpers.ts";

const FIXTURES = ["node-spec", "node-tap", "jest-verbose", "vitest", "pytest-verbose"];

describe("steps", () => {
  it("reads the same failure in CI and in the gate", async () => {
    const ci = jobLog(
      actionStep("actions/checkout@v6", "error: could not lock config file"),
      commandStep("npm ci", "npm error network ECONNRESET\n##[error]a.ts(1,1): error TS1: tolerated"),
      commandStep("./check || (echo 'Error: see the wiki'; exit 1)", "Error: no schema for users", 1),
      actionStep("actions/upload-artifact@v5", "##[error]No files were found with the provided path"),
      "Post job cleanup.\nfatal: not a git repository",
    );
    const [inCi, inGate] = [await read(ci), await read(failedJob("Error: no schema for users"))];
    expect(inCi.fingerprint).toBe(inGate.fingerprint);
    expect(inCi.excerpt).not.toMatch(/lock config|ECONNRESET|tolerated|not a git/);
    expect(inCi.failures).toMatchObject([{ message: "Error: no schema for users" }]);
  });

  it("finds no failure in a job whose steps all passed", async () => {
    const reading = await read(jobLog(commandStep("./check", "Error: shown on purpose")));
    expect(reading).toMatchObject({ kind: "unknown", failures: [], fingerprint: null });
  });

  it("does not take a script's own group for a step", async () => {
    const ids = await idsOf(failedJob("##[group]Run the checks\nError: no schema\n##[endgroup]"));
    expect(ids).toEqual(await idsOf(failedJob("Error: no schema")));
    expect(ids).toHaveLength(1);
  });
});

describe.each(FIXTURES)("%s", (name) => {
  const log = failedJob(fixture(name));

  it("reads the same with other line ends, marks and colours", async () => {
    const expected = await read(log);
    for (const variant of [
      log.replaceAll("\n", "\r\n"),
      log.replaceAll("\n", "\r"),
      log.replaceAll("\n", "\n\ufeff"),
      stripVTControlCharacters(log),
      log.replace(/^\ufeff?\S+Z /gm, ""),
    ]) {
      expect(await read(variant)).toEqual(expected);
    }
  });

  it("reads the same one byte at a time", async () => {
    const bytes = Buffer.from(log.replaceAll("\n", "\r\n"));
    expect(await readLog(Array.from(bytes, (byte) => Uint8Array.of(byte)))).toEqual(await read(log));
  });

  it.each([0, 1, 80, 700, 6000])(
    "gives a verbatim excerpt in log order within %i characters",
    async (excerptChars) => {
      const { excerpt } = await read(log, { excerptChars });
      expect(excerpt.length).toBeLessThanOrEqual(excerptChars);
      let rest = stripVTControlCharacters(log);
      for (const line of excerpt.split("\n")) {
        expect(rest).toContain(line);
        rest = rest.slice(rest.indexOf(line) + line.length);
      }
    },
  );
});

it("keeps a cause that lies in the middle of a long step", async () => {
  const noise = Array.from({ length: 20_000 }, (_, n) => `compiled module ${n}`).join("\n");
  const { excerpt } = await read(failedJob(`${noise}\nError: no schema for users\n${noise}`), {
    excerptChars: 500,
  });
  expect(excerpt).toContain("Error: no schema for users");
});

it("reads on after a line of fifty megabytes", async () => {
  const megabyte = Buffer.alloc(1 << 20, "error ");
  const { tests } = await readLog([...Array(50).fill(megabyte), Buffer.from(`\n${fixture("jest")}`)]);
  expect(tests).toEqual({ run: 6, skipped: 2 });
});

it("keeps the same failures out of too many, whatever their order", async () => {
  const lines = Array.from({ length: 5000 }, (_, n) => `FAILED tests/test_a.py::test_${n} - assert False`);
  const ids = await idsOf(lines.join("\n"));
  expect(ids).toHaveLength(500);
  expect(await idsOf(lines.toReversed().join("\n"))).toEqual(ids);
});

it("keeps long names apart, and still finds them when watching", async () => {
  const names = ["x", "y"].map((end) => `a.py::test_a[${"p".repeat(600)}${end}]`);
  const { failures } = await read(names.map((name) => `FAILED ${name}`).join("\n"));
  const watch = failures.flatMap(({ test }) => test ?? []);
  const { watched } = await read(names.map((name) => `${name} PASSED`).join("\n"), { watch });
  expect(watched.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
});

it("survives shuffled, cut and corrupted logs", async () => {
  const random = seeded(1);
  const lines = FIXTURES.flatMap((name) => failedJob(fixture(name)).split("\n"));
  for (let round = 0; round < 200; round++) {
    const picked = Array.from({ length: 80 }, () => lines[random(lines.length)]?.slice(0, 30 + random(120)));
    const bytes = Buffer.from(picked.join("\n"));
    for (let hits = 0; hits < 20; hits++) bytes[random(bytes.length)] = random(256);
    expect((await readLog([bytes], { excerptChars: 900 })).excerpt.length).toBeLessThanOrEqual(900);
  }
});

it("redacts every string of a reading", async () => {
  const token = `ghp${"_"}${"Zq9".repeat(12)}`;
  const row = "Qk9Ew".repeat(13);
  const key = [
    `-----BEGIN ${"PRIVATE"} KEY-----`,
    ...Array(300).fill(row),
    `-----END ${"PRIVATE"} KEY-----`,
  ].join("\n");
  for (const output of [
    `FAILED a.py::test_a[${token}] - bad ${token}`,
    `${token}.c:1:1: error: bad ${token}`,
    `Error: ${token}`,
  ]) {
    const reading = await read(failedJob(`${key}\n${output}`));
    expect(reading.failures).toHaveLength(1);
    expect(JSON.stringify(reading)).not.toMatch(/Zq9Zq9|Qk9Ew/);
  }
});

it("fingerprints a set, not a list", () => {
  expect(fingerprintOf(["a", "b", "a"])).toBe(fingerprintOf(new Set(["b", "a"])));
  expect(fingerprintOf(["a", "b"])).not.toBe(fingerprintOf(["a\nb"]));
  expect(fingerprintOf([])).toBeNull();
});
