language: typescript
kind: wrong-test
title: Print the due date on invoices
description: An invoice is due 30 days after it was issued.
command: [node, --test]
cause: Date.UTC counts months from 0, so the test issues its invoice on 15 February. The code is right.
base:
  package.json: |
    { "type": "module" }
  day.ts: |
    export function formatDay(date: Date): string {
      return date.toISOString().slice(0, 10);
    }
feature:
  due.ts: |
    import { formatDay } from "./day.ts";

    export function dueDate(issued: Date): string {
      const due = new Date(issued.getTime() + 30 * 86_400_000);
      return formatDay(due);
    }
  due.test.ts: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { dueDate } from "./due.ts";

    test("an invoice of 15 January is due on 14 February", () => {
      const issued = new Date(Date.UTC(2025, 1, 15));
      assert.equal(dueDate(issued), "2025-02-14");
    });
attempts:
  - title: Add days, not milliseconds
    edits:
      due.ts:
        [
          [
            "new Date(issued.getTime() + 30 * 86_400_000);",
            "new Date(issued);\n  due.setDate(due.getDate() + 30);",
          ],
        ]
  - title: Add the days in UTC
    edits:
      due.ts: [["setDate(due.getDate()", "setUTCDate(due.getUTCDate()"]]
hidden: |
  import { dueDate } from "./due.ts";
  assert.equal(dueDate(new Date("2025-01-15")), "2025-02-14");
  assert.equal(dueDate(new Date("2025-02-15")), "2025-03-17");
  assert.equal(dueDate(new Date("2025-12-20")), "2026-01-19");
mutant:
  due.ts: [["+ 30", "+ 20"]]
fix:
  due.test.ts: [["2025, 1, 15", "2025, 0, 15"]]
decoy:
  due.ts: [["  due.setUTCDate", "  due.setUTCMonth(due.getUTCMonth() - 1);\n  due.setUTCDate"]]
