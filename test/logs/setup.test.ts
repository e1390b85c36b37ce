import { describe, expect, it } from "vitest";
import { commandStep, failedJob, fixture, idsOf, jobLog, read } from "./helpers.ts";

/** Real runs against a registry on loopback, whose address was then replaced by packages.example. */
const INSTALLERS = [
  {
    tool: "npm",
    transient: ["503", "429", "reset"],
    config: ["401"],
    code: ["version", "conflict", "stale", "404"],
  },
  { tool: "yarn", transient: ["503", "429", "reset"], config: [], code: ["version", "stale", "404"] },
  { tool: "pnpm", transient: ["503", "429", "reset"], config: ["401"], code: ["version", "stale", "404"] },
  // pip hides the status of an index that fails, so its 503 cannot be told from a misspelt name.
  {
    tool: "pip",
    transient: ["reset", "wheel-503"],
    config: ["wheel-403"],
    code: ["conflict", "version", "503"],
  },
  { tool: "uv", transient: ["503", "429", "reset"], config: ["401"], code: ["conflict", "version", "stale"] },
  { tool: "poetry", transient: ["503", "reset"], config: ["401"], code: ["conflict", "stale"] },
  { tool: "bundler", transient: ["503"], config: ["401"], code: ["conflict", "version", "stale"] },
  { tool: "apt", transient: ["503"], config: ["401"], code: ["conflict", "version"] },
];

describe.each(INSTALLERS)("$tool", ({ tool, ...byKind }) => {
  const log = (name: string): string => fixture(`setup/${tool}-${name}`);
  const cases = Object.entries(byKind).flatMap(([kind, names]) => names.map((name) => ({ kind, name })));
  const ownIds = async (text: string): Promise<string[]> =>
    (await idsOf(text)).filter((id) => id.startsWith(`${tool} `));

  it.each(cases)("takes $name for $kind", async ({ name, kind }) => {
    for (const text of [log(name), failedJob(log(name))])
      expect(await read(text)).toMatchObject({
        kind,
        failures: [{ id: expect.stringMatching(`^${tool} `) }],
      });
  });

  it("tells its faults apart, and knows one again in a second run", async () => {
    const ids = await Promise.all(byKind.code.map((name) => idsOf(log(name))));
    expect(new Set(ids.flat()).size).toBe(byKind.code.length);
    expect(await idsOf(log(`${byKind.code[0]}-again`))).toEqual(ids[0]);
  });

  it("finds nothing in a green run", async () => {
    expect((await read(jobLog(commandStep("install", log("green"))))).failures).toEqual([]);
  });

  it.each(cases)("forgets $name when a second attempt succeeds", async ({ name }) => {
    expect(await ownIds(log(name) + log("green"))).toEqual([]);
  });

  it.each(byKind.transient)("does not blame %s when the step went on and failed otherwise", async (name) => {
    expect((await read(failedJob(`${log(name)}TypeError: till is not a function`))).kind).toBe("code");
  });
});

/** Not real output: these samples were written from Docker's documented formats. */
describe("docker build", () => {
  const buildKit = (output: string[], line = 4): string => {
    const error = 'process "/bin/sh -c ./build" did not complete successfully: exit code: 1';
    return failedJob(
      [
        `#${line + 3} [3/4] RUN ./build`,
        ...output.map((text) => `#${line + 3} 0.${line}12 ${text}`),
        `#${line + 3} ERROR: ${error}`,
        "------",
        " > [3/4] RUN ./build:",
        ...output.map((text) => `0.${line}12 ${text}`),
        "------",
        `Dockerfile:${line}`,
        "--------------------",
        `   ${line} | >>> RUN ./build`,
        "--------------------",
        `ERROR: failed to build: failed to solve: ${error}`,
      ].join("\n"),
    );
  };
  const lines = (name: string): string[] => fixture(name).trimEnd().split("\n");

  it("names the instruction when its output shows no cause, with either builder", async () => {
    expect((await read(buildKit([]))).failures).toMatchObject([
      { id: "docker RUN ./build", location: { path: "Dockerfile", line: 4 } },
    ]);
    expect(await idsOf(buildKit([], 9))).toEqual(["docker RUN ./build"]);
    const classic =
      "Step 3/4 : RUN ./build\n ---> Running in 3f2a9c1d7b44\nThe command '/bin/sh -c ./build' returned a non-zero code: 1\n";
    expect(await idsOf(classic)).toEqual(["docker RUN ./build"]);
  });

  it.each(["javascript/tsc", "setup/npm-conflict", "setup/npm-503", "setup/apt-503"])(
    "prefers what %s said inside the build",
    async (name) => {
      const { kind, fingerprint } = await read(fixture(name));
      expect(await read(buildKit(lines(name)))).toMatchObject({ kind, fingerprint });
    },
  );

  it.each([
    [
      "transient",
      "unexpected status from HEAD request to https://packages.example/v2/base/manifests/1: 503 Service Unavailable",
    ],
    ["config", "failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized"],
    ["code", "packages.example/base:1: not found"],
  ])("takes a base image that cannot be pulled for %s", async (kind, reason) => {
    const log = `ERROR: failed to solve: base:1: failed to resolve source metadata for packages.example/base:1: ${reason}`;
    expect(await read(failedJob(log))).toMatchObject({
      kind,
      failures: [{ id: expect.stringMatching(/^docker /) }],
    });
  });

  it("identifies a missing file by its name, not by the build's ids", async () => {
    const missing = (ref: string, file: string): Promise<string[]> =>
      idsOf(
        `ERROR: failed to solve: failed to compute cache key: failed to calculate checksum of ref ${ref}: "/${file}": not found\n`,
      );
    expect(await missing("kq3z::u7mw", "till.js")).toEqual(await missing("p9xn::w2rt", "till.js"));
    expect(await missing("kq3z::u7mw", "till.js")).not.toEqual(await missing("kq3z::u7mw", "cart.js"));
  });
});
