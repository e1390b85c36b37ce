import { expect, test } from "vitest";
import { whyNotDispatchable } from "../../src/platforms/github/workflows/dispatchable.ts";

test.each([
  "on: workflow_dispatch",
  "on: [push, workflow_dispatch]",
  "on: { workflow_dispatch: { inputs: { level: { required: true, default: 1 }, note: } } }",
])("%s can be dispatched", (workflow) => {
  expect(whyNotDispatchable(workflow)).toBeNull();
});

test.each([
  ["on: [push", "is not a valid workflow"],
  ["name: CI", "is not a valid workflow"],
  ["on: push", "Add `workflow_dispatch:`"],
  ["on: { workflow_dispatch: { inputs: { level: { required: true } } } }", "requires the input `level`"],
])("%s cannot be dispatched", (workflow, reason) => {
  expect(whyNotDispatchable(workflow)).toContain(reason);
});
