import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG, parseConfig } from "../../src/core/config.ts";
import { decodeText } from "../../src/core/text.ts";

test.each([null, "", "# nothing yet\n", "---\n", "limits:\nworkflows:\n"])(
  "%j means the defaults",
  (text) => {
    expect(parseConfig(text)).toEqual({ ok: true, config: DEFAULT_CONFIG });
  },
);

test("the documented example spells out every default", () => {
  const example = readFileSync("examples/lateral.yml", "utf8");
  expect(parseConfig(example)).toEqual({ ok: true, config: DEFAULT_CONFIG });
  for (const key of [...Object.keys(DEFAULT_CONFIG), ...Object.keys(DEFAULT_CONFIG.limits)]) {
    expect(example).toContain(`${key}:`);
  }
});

const TEXT = "mode: on-command\nworkflows: [CI]\nlimits:\n  trialsPerRound: 5\n";
test.each([
  ["as it is", Buffer.from(TEXT)],
  ["with CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["with CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["pasted from a web page", Buffer.from(TEXT.replaceAll(" ", "\u00a0"))],
  ["with a BOM", Buffer.from(`\uFEFF${TEXT}`)],
  ["in UTF-16LE", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["in UTF-16BE", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["with one workflow and no list", Buffer.from(TEXT.replace("[CI]", "CI"))],
  ["as JSON", Buffer.from('{"mode": "on-command", "workflows": ["CI"], "limits": {"trialsPerRound": 5}}')],
])("a file reads the same %s", (_, bytes) => {
  const limits = { ...DEFAULT_CONFIG.limits, trialsPerRound: 5 };
  expect(parseConfig(decodeText(bytes))).toEqual({
    ok: true,
    config: { ...DEFAULT_CONFIG, mode: "on-command", workflows: ["CI"], limits },
  });
});

test.each([
  ["retrys: 1", "`retrys` is not a setting. Did you mean `retries`?"],
  ["stuck-after: 3", "Did you mean `stuckAfter`?"],
  ["colour: red", "The valid ones are mode, workflows"],
  [
    "limits: { tokenPerRound: 5000 }",
    "`limits.tokenPerRound` is not a setting. Did you mean `tokensPerRound`?",
  ],
  ["trialsPerRound: 5", "`trialsPerRound` belongs under `limits:`."],
  ["mode: sometimes", '`mode` is `"sometimes"`: expected one of auto, on-command, dry-run.'],
  ["retries: -1", "`retries` is `-1`: expected at least 0."],
  ["retries: 1.5", "expected a whole number"],
  ['retries: "1"', '`retries` is `"1"`: expected a whole number, without quotes.'],
  ["drafts: 'false'", "expected true or false, without quotes."],
  ["drafts: yes", '`drafts` is `"yes"`: expected true or false.'],
  ["limits: { trialsPerRound: 1000 }", "`limits.trialsPerRound` is `1000`: expected at most 100."],
  ["protectedPaths: [1]", "`protectedPaths.0` is `1`: expected text."],
  ["gateWorkflow: ../ci.yml", "expected a file name such as lateral-gate.yml"],
  ["- mode", "must be a list of `key: value` lines"],
  ["mode: auto\nmode: dry-run", "not valid YAML: Map keys must be unique at line 2"],
  ["limits:\n\ttrialsPerRound: 5", "not valid YAML"],
  ["workflows: &a [*a]", "`workflows.0`"],
  [`# ${"x".repeat(100_000)}`, "over the limit of 100000 bytes"],
])("a mistake is named (%#)", (text, problem) => {
  expect(parseConfig(text)).toEqual({ ok: false, problems: [expect.stringContaining(problem)] });
});
