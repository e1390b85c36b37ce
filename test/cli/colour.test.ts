import { afterEach, expect, it, vi } from "vitest";
import { printResult } from "../../src/entry/cli/output.ts";

afterEach(() => {
  vi.unstubAllGlobals();
});

it.each([
  [true, {}, "\x1b[31mno\x1b[0m\n"],
  [true, { NO_COLOR: "" }, "\x1b[31mno\x1b[0m\n"],
  [true, { NO_COLOR: "1" }, "no\n"],
  [true, { TERM: "dumb" }, "no\n"],
  [false, {}, "no\n"],
])("with a terminal: %s, and the variables %j, prints %j", (isTTY, env, expected) => {
  const write = vi.fn();
  vi.stubGlobal("process", { ...process, env, stdout: { isTTY, write } });
  printResult({ exitCode: 0, json: null, view: (paint) => paint("red", "no") }, false);
  expect(write.mock.calls).toEqual([[expected]]);
});
