import { describe, expect, it } from "vitest";
import { failedJob, greenJob, idsOfLines, kindOfLines, read } from "./helpers.ts";
import { describeRuns } from "./recorded-runs.ts";

describeRuns({
  logs: ["dotnet/build"],
  also: ["moved", "green"],
  ids: [
    "msbuild Cart.cs CS0029: Cannot implicitly convert type 'string' to 'int'",
    "msbuild Cart.cs CS0103: The name 'price' does not exist in the current context",
  ],
  first: ["Cannot implicitly convert", "Cart.cs", 4],
});
describeRuns({
  logs: ["dotnet/restore"],
  ids: ["msbuild Shop.csproj NU1100: Unable to resolve 'Shop.Prices (>= 1.0.0)' for 'net10.0'."],
});

describe("samples written from the tools' formats", () => {
  const failed = (name: string, method: string, line: number): string[] => [
    `  Failed ${name} [${line} ms]`,
    "  Error Message:",
    "   Expected 2",
    "  Stack Trace:",
    `     at ${method}() in /home/runner/work/app/app/Tests.cs:line ${line}`,
  ];
  const vstest = (line: number): string =>
    [
      ...failed("Shop.CartTests.Adds(rate: 7)", "Shop.CartTests.Adds", line),
      ...failed("Works", "Shop.CartTests.Works", line + 5),
      ...failed("Works", "Shop.TaxTests.Works", line + 9),
      "Failed!  - Failed:     3, Passed:     2, Skipped:     1, Total:     6, Duration: 9 ms - Shop.dll (net8.0)",
    ].join("\n");

  it("reads VSTest, and keeps methods of one name apart", async () => {
    const reading = await read(failedJob(vstest(12)));
    expect(reading.failures.map(({ id }) => id)).toEqual(
      ["CartTests.Adds(rate: 7)", "CartTests.Works", "TaxTests.Works"].map(
        (test) => `dotnet-test Shop.${test}`,
      ),
    );
    expect(reading.failures[0]).toMatchObject({
      message: "Expected 2",
      location: { path: "Tests.cs", line: 12 },
    });
    expect(reading.tests).toEqual({ run: 5, skipped: 1 });
    expect((await read(failedJob(vstest(40)))).fingerprint).toBe(reading.fingerprint);
  });

  it("reads a green run with the detailed logger", async () => {
    const log = [
      "  Passed Shop.Adds [< 1 ms]",
      "  Skipped Shop.Later",
      "Total tests: 2",
      "     Passed: 1",
      "    Skipped: 1",
      " Total time: 1.1 Seconds",
    ];
    expect(await read(greenJob(log.join("\n")), { watch: ["Shop.Adds", "Shop.Later"] })).toMatchObject({
      failures: [],
      tests: { run: 1, skipped: 1 },
      watched: [{ outcome: "passed" }, { outcome: "skipped" }],
    });
  });

  it("reads Microsoft.Testing.Platform", async () => {
    const log = [
      "failed Shop.Adds (1s 12ms)",
      "  Expected 2",
      "Test run summary: Failed! - Shop.dll",
      "  total: 3",
      "  failed: 1",
      "  succeeded: 2",
      "  skipped: 0",
    ];
    expect(await read(failedJob(log.join("\n")))).toMatchObject({
      failures: [{ test: "Shop.Adds", message: "Expected 2" }],
      tests: { run: 3, skipped: 0 },
    });
  });

  it("reads MSVC, and leaves tsc alone", async () => {
    expect(
      await idsOfLines(
        "  2>D:\\a\\app\\app\\cart.cpp(3,5): error C2065: 'price': undeclared identifier [D:\\a\\app\\app\\shop.vcxproj]",
      ),
    ).toEqual(["msbuild cart.cpp C2065: 'price': undeclared identifier"]);
    expect((await idsOfLines("cart.ts(3,5): error TS2304: Cannot find name 'price'.")).join()).not.toContain(
      "msbuild",
    );
  });

  it("calls an unavailable feed transient", async () => {
    const error = "Shop.csproj : error NU1301: ";
    expect(
      await kindOfLines(
        `${error}Unable to load the service index for source https://packages.example/index.json.`,
        `${error}  Response status code does not indicate success: 503 (Service Unavailable).`,
      ),
    ).toBe("transient");
  });
});
