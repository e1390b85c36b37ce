import { describe, expect, it } from "vitest";
import { failedJob, fixture, greenJob, idsOfLines, kindOfLines, read } from "./helpers.ts";
import { describeRuns } from "./recorded-runs.ts";

const JUNIT4 = ["CartTest.addsPrices", "CartTest.charges", "TaxTest.isLow[rate 19]"];
const named = (tool: string, names: string[]): string[] => names.map((name) => `${tool} com.example.${name}`);
const first: [string, string, number] = ["expected:<2> but was:<3>", "com/example/CartTest.java", 5];
const tests = { run: 5, skipped: 1 };
const compilerErrors = (tool: string, string: string): string[] =>
  [
    "cannot find symbol: method rate()",
    "cannot find symbol: variable price",
    `incompatible types: ${string} cannot be converted to int`,
  ].map((message) => `${tool} src/main/java/com/example/Cart.java: ${message}`);
const GRADLE = ["CartTest > addsPrices", "CartTest > charges", "TaxTest > [rate 19] > isLow[rate 19]"].map(
  (test) => `gradle-test ${test}`,
);

describeRuns({
  logs: ["jvm/surefire", "jvm/surefire-3.0-junit5", "jvm/surefire-2.22-junit5"],
  also: ["moved", "green"],
  ids: named("surefire", [
    "CartTest$Checkout.charges",
    "CartTest.addsPrices",
    "CartTest.isLow(int)[2]",
    "StockTest",
  ]),
  first: ["IllegalStateException: Connection reset", "com/example/CartTest.java", 9],
  tests: { run: 6, skipped: 1 },
});
describeRuns({
  logs: ["jvm/surefire-2.22-junit4", "jvm/surefire-2.19-junit4", "jvm/surefire-2.12-junit4"],
  ids: named("surefire", JUNIT4),
  first,
  tests,
});
describeRuns({
  logs: ["jvm/surefire-2.22-testng"],
  ids: named("surefire", ["CartTest.addsPrices", "CartTest.isLow"]),
  tests: { run: 3, skipped: 0 },
});
describeRuns({
  logs: ["jvm/surefire-3.5-testng"],
  ids: named("surefire", ["CartTest.addsPrices", "CartTest.isLow[19](2)"]),
  tests: { run: 4, skipped: 0 },
});
describeRuns({
  logs: ["jvm/failsafe-3.5-rerun", "jvm/failsafe-2.22-rerun"],
  ids: named("surefire", ["CartIT.broken"]),
  tests: { run: 2, skipped: 0 },
});
describeRuns({
  logs: ["jvm/surefire-crash"],
  ids: named("surefire", ["CartTest"]),
  tests: { run: 0, skipped: 0 },
});
describeRuns({
  logs: ["jvm/maven-compile"],
  also: ["moved"],
  ids: compilerErrors("maven", "java.lang.String"),
  first: ["method rate()", "src/main/java/com/example/Cart.java", 5],
});
describeRuns({
  logs: ["jvm/javac", "jvm/gradle-compile"],
  also: ["moved"],
  ids: compilerErrors("javac", "String"),
});
describeRuns({
  logs: ["jvm/gradle"],
  also: ["moved", "green"],
  ids: GRADLE,
  first: ["AssertionError", "CartTest.java", 5],
  tests,
});
describeRuns({ logs: ["jvm/gradle-events"], ids: GRADLE, first, tests });
describeRuns({ logs: ["jvm/ant-brief", "jvm/ant-plain"], ids: named("junit", JUNIT4), first, tests });

describe("Maven", () => {
  it.each([
    ["502", "transient", "pom"],
    ["401", "config", "pom"],
    ["404", "code", "jar"],
  ])("takes status %s from a repository for %s", async (status, kind, type) => {
    expect(await read(failedJob(fixture(`jvm/maven-download-${status}-red`)))).toMatchObject({
      kind,
      failures: [{ id: `maven shop: cannot resolve com.example:prices:${type}:1.0` }],
    });
  });

  it("forgets a failed download once a second attempt has succeeded", async () => {
    expect(
      await kindOfLines(
        fixture("jvm/maven-download-502-red"),
        fixture("jvm/surefire-green"),
        "error: the report is stale",
      ),
    ).toBe("code");
  });

  it("finds no failure in a build whose flaky test passed on a retry", async () => {
    expect(await read(greenJob(fixture("jvm/failsafe-3.5-rerun-green")))).toMatchObject({
      failures: [],
      tests: { run: 1 },
    });
  });

  it("still records a failed test that the build was told to ignore", async () => {
    const log = `${fixture("jvm/surefire-2.22-junit4-red").split("[INFO] BUILD FAILURE")[0]}[INFO] BUILD SUCCESS`;
    expect(await read(greenJob(log), { watch: ["com.example.CartTest.charges"] })).toMatchObject({
      failures: [],
      watched: [{ outcome: "failed" }],
    });
  });

  it("names tests from the closing list when their traces are missing", async () => {
    const log = fixture("jvm/surefire-2.22-junit4-red");
    expect(await idsOfLines(log.slice(log.indexOf("[INFO] Results:")))).toEqual([
      "surefire CartTest.addsPrices",
      "surefire CartTest.charges",
      "surefire TaxTest.isLow",
    ]);
  });

  it.each(["12:00:01,123 [$1]", "[12:00:01] [$1]"])("reads levels printed as %s", async (level) => {
    const log = fixture("jvm/surefire-2.22-junit4-red").replace(/^\[(INFO|ERROR)\]/gm, level);
    expect(await idsOfLines(log)).toEqual(named("surefire", JUNIT4));
  });
});

it("records the tests that Gradle lists", async () => {
  const { watched } = await read(failedJob(fixture("jvm/gradle-events-red")), {
    watch: ["CartTest > works", "CartTest > coupons"],
  });
  expect(watched.map(({ outcome }) => outcome)).toEqual(["passed", "skipped"]);
});

describe("samples written from the tools' formats", () => {
  const goal = (plugin: string, reason: string): string =>
    `[ERROR] Failed to execute goal org.example:${plugin}:1.0:check (default) on project shop: ${reason} -> [Help 1]`;

  it("names a failed goal, but not the errors of a goal that went on", async () => {
    const found = await idsOfLines(
      "[INFO] --- javadoc:3.6.0:jar (default) @ shop ---",
      "[ERROR] src/Cart.java:3: error: unknown tag: price",
      "[INFO] --- licences:1.0:check (default) @ shop ---",
      goal("licences", "Some files lack a header"),
    );
    expect(found).toEqual(["maven shop licences:check: Some files lack a header"]);
  });

  it("names Checkstyle's violations rather than their number", async () => {
    const found = await idsOfLines(
      "[WARNING] src/Cart.java:[3,8] (imports) UnusedImports: Unused import - java.util.List.",
      goal("checkstyle", "You have 1 Checkstyle violation."),
    );
    expect(found).toEqual(["maven src/Cart.java: (imports) UnusedImports: Unused import - java.util.List."]);
  });

  it("does not take a plugin's own exception for bad luck", async () => {
    expect(await kindOfLines(goal("migrations", "java.net.SocketException: Connection reset"))).toBe("code");
  });

  it("drops addresses from the names of parameterised tests", async () => {
    expect(
      await idsOfLines(
        "[ERROR] com.example.CartTest.adds[Cart@1b6d3586] -- Time elapsed: 0.1 s <<< FAILURE!",
      ),
    ).toEqual(["surefire com.example.CartTest.adds[Cart]"]);
  });

  it("reads both of Kotlin's formats", async () => {
    const found = await idsOfLines(
      "e: file:///home/runner/work/app/app/src/A.kt:3:5 Unresolved reference: price",
      "e: /home/runner/work/app/app/src/B.kt: (3, 5): Unresolved reference: tax",
    );
    expect(found).toEqual([
      "kotlinc src/A.kt: Unresolved reference: price",
      "kotlinc src/B.kt: Unresolved reference: tax",
    ]);
  });

  it("calls Gradle's failed download transient", async () => {
    const log = [
      "* What went wrong:",
      "Execution failed for task ':compileJava'.",
      "> Could not resolve all files for configuration ':compileClasspath'.",
      "   > Could not resolve com.example:prices:1.0.",
      "      > Could not GET 'https://packages.example/prices-1.0.pom'. Received status code 502 from server: Bad Gateway",
      "* Try:",
    ];
    expect(await read(failedJob(log.join("\n")))).toMatchObject({
      kind: "transient",
      failures: [{ id: "gradle cannot resolve com.example:prices:1.0" }],
    });
  });

  it("reads the JUnit console launcher", async () => {
    const log = [
      "    MethodSource [className = 'com.example.CartTest', methodName = 'adds', methodParameterTypes = '']",
      "    => java.lang.AssertionError: too high",
      "       com.example.CartTest.adds(CartTest.java:5)",
      "[         1 tests skipped         ]",
      "[         5 tests started         ]",
    ];
    expect(await read(failedJob(log.join("\n")))).toMatchObject({
      failures: [{ id: "junit com.example.CartTest.adds", location: { line: 5 } }],
      tests,
    });
  });
});
