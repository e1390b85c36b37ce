import { expect, test } from "vitest";
import { obstacleIn } from "../../src/logs/obstacle.ts";
import { readLog } from "../../src/logs/read-log.ts";

const obstacle = async (log: string) => obstacleIn(await readLog([Buffer.from(`${log}\n`)]));

test.each([
  "/usr/bin/python3: No module named pytset",
  "python3: can't open file '/shop/tset.py': [Errno 2] No such file or directory",
  "ERROR: file or directory not found: tsets",
  "python -m pytest: error: unrecognized arguments: --bogus",
  'npm error Missing script: "tset"',
  'Unknown command: "tset"',
  'error Command "tset" not found.',
  "sh: 1: mocha: not found",
  "bash: line 1: mocha: command not found",
  "Error: Cannot find module '/shop/tset.js'",
  "Error: Cannot find module '../dist/index.js'",
  "go tset: unknown command",
  "stat /shop/nope: directory not found",
  "error: no such command: `tset`",
  "error: could not find `Cargo.toml` in `/shop` or any parent directory",
  "make: *** No rule to make target 'tset'.  Stop.",
  "Error: /shop/build is not a directory",
  "npm error network request to https://packages.example/a failed, reason: getaddrinfo EAI_AGAIN packages.example",
])("%s is an obstacle", async (line) => {
  expect(await obstacle(line)).not.toBeNull();
});

test.each([
  "",
  "FAIL: expected 3, and got 4",
  "ERROR: key not found",
  "error[E0425]: cannot find value `x` in this scope\n --> src/lib.rs:1:1\n  | ^ not found in this scope",
  "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/shop/src/rates.js' imported from /shop/a.js",
  "Error: Cannot find module './rates.js'",
  "collected 2 items\nFAILED test_a.py::test_a - ModuleNotFoundError: No module named 'x'\n==== 1 failed, 1 passed in 0.1s ====",
])("%j is none", async (log) => {
  expect(await obstacle(log)).toBeNull();
});
