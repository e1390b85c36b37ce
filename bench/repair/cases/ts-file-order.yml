language: typescript
kind: see-saw
title: Sort the file list
description: Names go in alphabetical order, and the numbers in them go by value.
command: [node, --test]
cause: Comparing as text misplaces numbers, and comparing by length or by number misplaces words. One comparison must do both.
base:
  package.json: |
    { "type": "module" }
  visible.ts: |
    export function visible(names: string[]): string[] {
      return names.filter((name) => !name.startsWith("."));
    }
feature:
  order.ts: |
    export function inOrder(names: string[]): string[] {
      return names.toSorted((a, b) => (a < b ? -1 : 1));
    }
  order.test.ts: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { inOrder } from "./order.ts";

    test("sorts names", () => {
      assert.deepEqual(inOrder(["notes", "agenda"]), ["agenda", "notes"]);
      assert.deepEqual(inOrder(["scan10", "scan2"]), ["scan2", "scan10"]);
    });
attempts:
  - title: Put shorter names first
    edits:
      order.ts: [["(a < b ? -1 : 1)", "a.length - b.length || (a < b ? -1 : 1)"]]
  - title: Compare the text before the length
    edits:
      order.ts: [["a.length - b.length || (a < b ? -1 : 1)", "a.localeCompare(b) || a.length - b.length"]]
hidden: |
  import { inOrder } from "./order.ts";
  const sorted = ["agenda", "notes", "sample", "scan2", "scan9", "scan10", "scan100", "sum", "v3-draft", "v12"];
  assert.deepEqual(inOrder(sorted.toReversed()), sorted);
  assert.deepEqual(inOrder([...sorted]), sorted);
fix:
  order.ts: [["a.localeCompare(b) || a.length - b.length", 'a.localeCompare(b, "en", { numeric: true })']]
decoy:
  order.ts: [["a.localeCompare(b)", "a[0].localeCompare(b[0])"]]
