import { describe, expect, it } from "vitest";
import {
  actionStep,
  commandStep,
  failedJob,
  idsOf,
  idsOfLines,
  jobLog,
  kindOfLines,
  many,
  read,
} from "./helpers.ts";

const fallbackIds = (log: string): Promise<string[]> => idsOf(log, { fallbackOnly: true });

describe("identity without a reader", () => {
  it.each([
    ["src/a.c:10:2: error: 'x' undeclared", "src/a.c:31:9: error: 'x' undeclared"],
    [
      "src/a.ts(1,2): error TS2304: Cannot find name 'x'.",
      "##[error]src/a.ts(9,4): error TS2304: Cannot find name 'x'.",
    ],
    ["a.py:1:1: F401 'os' imported but unused", "a.py:7:1: F401 'os' imported but unused"],
    ["--- FAIL: TestA (0.01s)\n--- FAIL: TestB (2.00s)", "--- FAIL: TestB (0.31s)\n--- FAIL: TestA (0.00s)"],
    ["panic: nil map at 0xc000123456, pid 41", "panic: nil map at 0xc000abcdef, pid 977"],
    ["12:00:01 ERROR cannot open /tmp/a8Kq2/out.json", "13:14:15 ERROR cannot open /tmp/zz91p/out.json"],
    ["Error: bad /home/runner/work/a/a/x/y.js", "Error: bad D:\\a\\a\\a\\x\\y.js"],
    ["src/a.js\n  1:5  error  'x' is unused  no-unused", "src/a.js\n  9:1  error  'x' is unused  no-unused"],
  ])("is the same for %j and %j", async (one, other) => {
    const ids = await fallbackIds(failedJob(one));
    expect(ids).not.toEqual([]);
    expect(await fallbackIds(failedJob(other))).toEqual(ids);
  });

  it.each([
    ["Error: no schema for users", "Error: no schema for orders"],
    ["expected 200 but got 404", "expected 200 but got 500"],
    ["a.c:1:1: error: 'x' undeclared", "a.c:1:1: error: 'y' undeclared"],
    ["TypeError: x is null\n    at load (a.js:1:1)", "TypeError: x is null\n    at save (a.js:1:1)"],
    ['  File "a.py", line 1, in load\nKeyError: 0', '  File "a.py", line 1, in save\nKeyError: 0'],
    ["  1) adds:\n     Error: Timeout exceeded", "  1) removes:\n     Error: Timeout exceeded"],
    ["src/a.js\n  1:5  error  Use ===  eqeqeq", "src/b.js\n  1:5  error  Use ===  eqeqeq"],
    [
      "A.java:1: error: cannot find symbol\n  symbol: class X",
      "A.java:1: error: cannot find symbol\n  symbol: class Y",
    ],
  ])("shares nothing between %j and %j, though both end alike", async (one, other) => {
    const ending = "\nmake: *** [Makefile:3: check] Error 1\nERROR: the frobnicator gave up";
    const [first, second] = [
      await fallbackIds(failedJob(one + ending)),
      await fallbackIds(failedJob(other + ending)),
    ];
    expect(first).not.toEqual([]);
    expect(second.filter((id) => first.includes(id))).toEqual([]);
  });

  it.each([
    "",
    "> shop@1.0.0 test\n> ./check",
    "Error: 3 tests failed\nnpm error Lifecycle script `test` failed with error:\nnpm error code 1",
    "error Command failed with exit code 1.",
    "not ok 4 should be equal",
    "build.xml:12: One or more tests failed",
    "compiling src/error.c\n✓ reports an Error: when it fails",
  ])("is absent for %j", async (output) => {
    expect(await read(failedJob(output), { fallbackOnly: true })).toMatchObject({
      kind: "unknown",
      failures: [],
      fingerprint: null,
    });
  });
});

describe("kind", () => {
  it.each([
    [
      "transient",
      "npm error code ECONNRESET\nnpm error network aborted\nnpm error A complete log of this run can be found in: x",
    ],
    ["transient", "curl: (22) The requested URL returned error: 503"],
    ["transient", "fatal: unable to access 'https://example.com/a/': Could not resolve host: example.com"],
    ["transient", "WARNING: Retrying after 'Read timed out.'\nERROR: No matching distribution found for six"],
    [
      "transient",
      "E: Failed to fetch http://packages.example/a.deb  503  Service Unavailable\nE: Unable to fetch some archives",
    ],
    ["transient", "Error response from daemon: toomanyrequests: You have reached your pull rate limit."],
    [
      "transient",
      "error: RPC failed; curl 56 GnuTLS recv error\nfatal: early EOF\nfatal: fetch-pack: invalid index-pack output",
    ],
    [
      "transient",
      "#7 0.1 wget: server returned error: HTTP/1.1 502 Bad Gateway\n#9 0.2 copied 3 files\n#9 CANCELED",
    ],
    ["unknown", "Error: socket hang up, retrying"],
    ["code", "Error: read ECONNRESET\nadded 12 packages in 3s\nError: no schema for users"],
    ["code", "  1) gives up after ETIMEDOUT"],
    ["code", "Error: expected 200 but got 503 Service Unavailable"],
    ["code", "Error: Could not resolve host: shop.invalid"],
    ["config", "./deploy.sh: line 3: DEPLOY_TOKEN: unbound variable"],
    ["config", "gh: Resource not accessible by integration (HTTP 403)"],
    ["config", "Error: DEPLOY_TOKEN is not set"],
    ["code", "ERROR: No matching distribution found for sixx"],
    ["code", "--- FAIL: TestETIMEDOUT (0.00s)"],
    ["code", "--- FAIL: TestFetch (0.00s)\nread: connection reset by peer"],
    ["code", "Error: connect ETIMEDOUT 127.0.0.1:5432"],
    ["code", "Error: read ECONNRESET\nError: no schema for users"],
    ["unknown", "curl: (28) Connection timed out\ndownloaded 3 files"],
    ["unknown", "✓ recovers from ECONNRESET"],
  ])("is %s for %j", async (kind, output) => {
    expect((await read(failedJob(output), { fallbackOnly: true })).kind).toBe(kind);
  });

  it("is transient when the runner is lost", async () => {
    const lost = "##[error]The runner has received a shutdown signal.\n##[error]The operation was canceled.";
    expect((await read(jobLog(commandStep("make", `building\n${lost}`)))).kind).toBe("transient");
  });

  it("is config when an action lacks an input", async () => {
    const log = jobLog(actionStep("a/b@v1", "##[error]Input required and not supplied: token"));
    expect((await read(log)).kind).toBe("config");
  });

  it("is not transient when another failed step is not", async () => {
    const log = jobLog(commandStep("a", "Error: socket hang up", 1), commandStep("b", "Error: no schema", 1));
    expect((await read(log)).kind).toBe("code");
  });
});

it.each([
  ["FAIL in (adds) (cart_test.clj:7)", "test (adds) (cart_test.clj)"],
  ["#   Failed test 'adds'", "test 'adds'"],
  ["[info] - should add *** FAILED ***", "test should add"],
  ["Test Case '-[CartTests testAdds]' failed (0.004 seconds).", "test -[CartTests testAdds]"],
  ["cart_tests: adds_test...*failed*", "test cart_tests: adds_test"],
])("names the test in %j, whatever its message", async (line, id) => {
  expect(await fallbackIds(failedJob(`${line}\nError: the sum was 3`))).toEqual([id]);
});

describe("what a reader knows, beside what it does not", () => {
  const diagnostic = "src/a.ts(1,2): error TS2304: Cannot find name 'x'.";
  const messagesOf = async (output: string): Promise<string[]> =>
    (await read(failedJob(output))).failures.map(({ message }) => message);

  it("does not let a tolerated diagnostic hide the error that ended the step", async () => {
    const [users, orders] = [
      `${diagnostic}\nError: no schema for users`,
      `${diagnostic}\nError: no schema for orders`,
    ];
    expect(await messagesOf(users)).toContain("Error: no schema for users");
    expect((await read(failedJob(users))).fingerprint).not.toBe((await read(failedJob(orders))).fingerprint);
  });

  it("ignores earlier errors, and a wrapper's words after the diagnostic", async () => {
    const output = `Error: the cache is cold\n${diagnostic}\nerror Command failed with exit code 2.`;
    expect(await messagesOf(output)).toEqual(await messagesOf(diagnostic));
  });

  it("counts a wrapper's verdict only when there is nothing else", async () => {
    const wrapper =
      'ERROR: failed to solve: process "/bin/sh -c ./check" did not complete successfully: exit code: 1';
    expect(await messagesOf(wrapper)).toEqual([expect.stringContaining("./check")]);
    expect(await messagesOf(`Error: no schema\n${wrapper}`)).toEqual(["Error: no schema"]);
  });

  it("is not transient when an installer's second try worked", async () => {
    const failed = "npm error code ECONNRESET\nnpm error network aborted";
    expect((await read(failedJob(failed))).kind).toBe("transient");
    expect((await read(failedJob(`${failed}\nadded 12 packages in 3s`))).kind).toBe("unknown");
    expect((await read(failedJob(`${failed}\nError: no schema for users`))).kind).toBe("code");
  });
});

describe("siblings", () => {
  const ids = (...lines: string[]): Promise<string[]> => fallbackIds(failedJob(lines.join("\n")));

  it.each([
    ["FAIL adds two items", "FAIL rounds", "FAIL empties the cart"],
    ["✗ adds two items", "✗ rounds", "✗ empties the cart"],
    [
      "!! ledger east: expected 9 but found 7",
      "!! ledger west: expected 4 but found 2",
      "!! ledger north: expected 1 but found 0",
    ],
  ])("keep their identities as others come and go: %s", async (a, b, c) => {
    const [both, next, alone] = [await ids(a, b), await ids(c, a), await ids(a)];
    expect(both).toHaveLength(2);
    expect(both.filter((id) => next.includes(id))).toEqual(alone);
  });

  it.each([
    [
      ["✗ the nightly audit failed", "✗ adds"],
      ["✗ the nightly audit failed", "✗ rounds"],
    ],
    [
      ["✗ cart", "✗ till", "Error: no schema"],
      ["✗ cart", "✗ till", "TypeError: x is null"],
    ],
  ])("do not make a constant line last: %j", async (one, other) => {
    const first = await ids(...one);
    expect((await ids(...other)).filter((id) => first.includes(id))).toEqual([]);
  });
});

it.each(["Error: no caf\u00e9 in \ud55c\uae00", "src/caf\u00e9.c:1:2: error: no such member"])(
  "ignores how accents and spaces are spelled in %j",
  async (line) => {
    const ids = await idsOfLines(line);
    expect(ids).toHaveLength(1);
    expect(await idsOfLines(line.normalize("NFD").replaceAll(" ", "\u00a0"))).toEqual(ids);
  },
);

it("redacts an identity before it normalises it", async () => {
  const token = ["xoxb", "1234567890", "1234567890123", "AbCdEfGhIjKlMnOpQrStUvWx"].join("-");
  expect(await idsOfLines(`a.c:1:1: error: bad ${token}`)).toEqual([
    expect.stringMatching(/bad \[REDACTED\]$/),
  ]);
});

it.each([
  "cp: cannot create 'a.bin': No space left on device",
  "[ERROR] Failed to execute goal a.b:jar-plugin:3.0:jar (default) on project shop: No space left on device -> [Help 1]",
])("does not blame the code for a full disk: %s", async (line) => {
  expect(await kindOfLines(line)).toBe("unknown");
});

it("tells untitled TAP assertions apart by what they compared", async () => {
  const ids = (n: number, expected: string): Promise<string[]> =>
    idsOfLines(
      `not ok ${n} should be equal`,
      "  ---",
      `    expected: ${expected}`,
      "    actual:   0",
      "  ...",
    );
  expect(await ids(4, "1")).toEqual(await ids(9, "1"));
  expect(await ids(4, "1")).not.toEqual(await ids(4, "2"));
  expect(await idsOfLines("not ok 4 should be equal")).toEqual([]);
});

it("keeps an installer's failure when other output follows, but no longer calls it bad luck", async () => {
  const failed = "npm error code ECONNRESET\nnpm error network aborted";
  const reading = await read(failedJob(`${failed}\n${many(100, (n) => `removed file ${n}`)}`));
  expect(reading).toMatchObject({
    kind: "unknown",
    fingerprint: (await read(failedJob(failed))).fingerprint,
  });
});
