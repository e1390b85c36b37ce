import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { holdFor, noteFor, readEvent } from "../../src/entry/hooks/events.ts";
import { readLog } from "../../src/logs/read-log.ts";

const read = (event: object) => readEvent(JSON.stringify(event));

test.each([
  ["claude", [1, 0]],
  ["codex", [null, null]],
  ["gemini", [1, 0]],
  ["copilot", [1, 0]],
])("the events that the real %s sent are read", async (agent, statuses) => {
  const sent = JSON.parse(readFileSync(`test/agents/fixtures/${agent}.json`, "utf8"));
  const [red, piped, green] = [read(sent.red), read(sent.piped), read(sent.green)];
  expect([red.ran?.status, green.ran?.status]).toEqual(statuses);
  expect(red).toMatchObject({ cwd: "/tmp/example/repo", isStopping: false, ran: { line: "npm test" } });
  expect(red.conversation).toMatch(/^[\w-]{36}$/);
  for (const { ran } of [red, piped]) {
    expect(ran?.output).not.toMatch(/exit code|PGID|untrusted_context|^Output:/im);
    const { failures } = await readLog([Buffer.from(ran?.output ?? "")]);
    expect(failures.map(({ test }) => test)).toEqual(["takes any white space"]);
  }
  expect(read(sent.stop)).toMatchObject({ ran: null, isStopping: true, conversation: red.conversation });
  expect(read(sent.stopAgain).isStopping).toBe(false);
});

test("Cursor gives its result as JSON in a string, and may leave the folder empty", () => {
  const event = {
    conversation_id: "c",
    cwd: "",
    workspace_roots: ["/p"],
    tool_name: "Shell",
    tool_input: { command: "make", cwd: "" },
  };
  const ran = { line: "make", folder: "", output: "no", status: 2, ms: 0 };
  expect(read({ ...event, tool_output: '{"output":"no","exitCode":2}' })).toMatchObject({
    conversation: "c",
    cwd: "/p",
    ran,
  });
  expect(read({ ...event, error_message: "no" }).ran).toEqual({ ...ran, status: 1 });
  expect(read({ hook_event_name: "stop", status: "completed", loop_count: 0 }).isStopping).toBe(true);
  expect(read({ hook_event_name: "stop", status: "completed", loop_count: 1 }).isStopping).toBe(false);
});

test.each([
  { tool_input: { command: "make", run_in_background: true }, tool_response: { stdout: "" } },
  { tool_input: { command: "make" }, error: "Interrupted", is_interrupt: true },
  { tool_input: { command: "make" }, tool_response: "x", tool_name: "mcp__lateral__round" },
  { tool_input: { command: "make" }, hook_event_name: "PreToolUse" },
  { tool_input: 7, tool_response: null, cwd: [] },
])("%j is no finished command", (event) => {
  expect(read(event).ran).toBeNull();
});

test("each agent is answered in its own form", () => {
  const event = read({ hook_event_name: "AfterTool" });
  expect(noteFor("gemini", event, "x")).toEqual({
    hookSpecificOutput: { hookEventName: "AfterTool", additionalContext: "x" },
  });
  expect([noteFor("cursor", event, "x"), noteFor("copilot", event, "x")]).toEqual([
    { additional_context: "x" },
    { additionalContext: "x" },
  ]);
  expect([holdFor("codex", "x"), holdFor("gemini", "x"), holdFor("cursor", "x")]).toEqual([
    { decision: "block", reason: "x" },
    { decision: "deny", reason: "x" },
    { followup_message: "x" },
  ]);
});
