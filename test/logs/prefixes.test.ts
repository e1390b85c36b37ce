import { describe, expect, it } from "vitest";
import { failedJob, fixture, idsOf, many, plainLinesOf, read } from "./helpers.ts";

type Prefixer = { opening?: (name: string) => string; prefix: (name: string, n: number) => string };
const RUNNERS: Record<string, Prefixer> = {
  turbo: { prefix: (name) => `${name}:test: ` },
  "turbo with a scope": { prefix: (name) => `@shop/${name}:test:unit: ` },
  "nx and lerna": { prefix: (name) => `@shop/${name}: ` },
  "lerna without a scope": {
    opening: (name) => `${name}: > ${name}@1.0.0 test`,
    prefix: (name) => `${name}: `,
  },
  pnpm: { prefix: (name) => `packages/${name} test: ` },
  "pnpm in a flat workspace": {
    opening: (name) => `${name} test$ ./check`,
    prefix: (name) => `${name} test: `,
  },
  concurrently: { prefix: (name) => `[${name === "web" ? 0 : 1}] ` },
  "concurrently with names": { prefix: (name) => `[${name}] ` },
  compose: { prefix: (name) => `${name}-1  | ` },
  "compose with container names": {
    opening: (name) => `Attaching to ${name}`,
    prefix: (name) => `${name}  | `,
  },
  BuildKit: { prefix: (name, n) => `#${name === "web" ? 12 : 14} ${(n / 7).toFixed(2)} ` },
  "turbo in BuildKit": { prefix: (name, n) => `#9 ${(n / 7).toFixed(3)} ${name}:test: ` },
};

describe.each(Object.entries(RUNNERS))("output behind %s", (_, { opening, prefix }) => {
  const behind = (name: string, lines: string[]): string[] => [
    ...(opening ? [opening(name)] : []),
    ...lines.map((line, n) => prefix(name, n) + line),
  ];

  it.each([
    ["jest-verbose", "pytest"],
    ["node-spec", "vitest"],
  ])("reads %s and %s as if bare, though their lines alternate", async (one, other) => {
    const [web, api] = [behind("web", plainLinesOf(one)), behind("api", plainLinesOf(other))];
    const lines = Array.from({ length: Math.max(web.length, api.length) }, (_, n) => [web[n], api[n]]).flat();
    const log = lines.filter((line) => line !== undefined).join("\n");
    const { failures, excerpt } = await read(failedJob(log));
    const bare = [...(await idsOf(fixture(one))), ...(await idsOf(fixture(other)))];
    expect(failures.map(({ id }) => id)).toEqual(bare.sort());
    const printed = new Set(log.split("\n").map((line) => line.trimEnd()));
    const shown = excerpt.split("\n").filter((line) => line !== "" && line.length < 300);
    expect(shown.filter((line) => !printed.has(line))).toEqual([
      "##[error]Process completed with exit code 1.",
    ]);
  });

  it("gives an unknown tool's error the identity that it has bare", async () => {
    const output = ["TypeError: x is null", "    at load (a.js:1:1)"];
    expect(await idsOf(failedJob(behind("web", output).join("\n")))).toEqual(
      await idsOf(failedJob(output.join("\n"))),
    );
  });
});

it.each(["error: no schema", "[error] no schema", "main.c:load: cannot find x", "src/a.js error: no schema"])(
  "takes nothing off %j",
  async (line) => {
    expect((await read(failedJob(line))).failures).toMatchObject([{ message: line }]);
  },
);

it("reads only once what BuildKit repeats", async () => {
  const build = (seconds: string): string =>
    [
      `#8 ${seconds} Error: no schema for users`,
      '#8 ERROR: process "/bin/sh -c ./check" did not complete successfully: exit code: 1',
      ...["------", " > [4/4] RUN ./check:", `${seconds} Error: no schema for users`, "------"],
      'ERROR: failed to solve: process "/bin/sh -c ./check" did not complete successfully: exit code: 1',
    ].join("\n");
  const bare = await idsOf(failedJob("Error: no schema for users"));
  expect(await idsOf(failedJob(build("0.412")))).toEqual(bare);
  expect(await idsOf(failedJob(build("13.70")))).toEqual(bare);
});

it("reads a long log from `gh` as it reads the job's own, with and without skimming", async () => {
  const log = failedJob(`${many(3000, (n) => `[INFO] error-${n}.js was copied`)}\n${fixture("pytest")}`);
  const fromGh = log.replace(/^(?=.)/gm, "test (3.12)\tUNKNOWN STEP\t");
  const expected = await read(log, { skim: false });
  expect(expected.failures).toHaveLength(4);
  expect(await read(fromGh)).toEqual(expected);
  expect(await read(fromGh, { skim: false })).toEqual(expected);
});
