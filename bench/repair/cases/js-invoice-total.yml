language: javascript
kind: other-file
title: Add invoice totals
description: Sums an invoice's lines, in cents. Prices come from the CSV export, as text such as "4.5" or "12.05".
command: [node, --test]
cause: toCents reads "4.5" as 4 units and 5 cents. The pushes only change how the total is rounded.
base:
  package.json: |
    { "type": "module" }
  money.js: |
    export function toCents(text) {
      const [units, fraction = "0"] = text.split(".");
      return Number(units) * 100 + Number(fraction);
    }
  money.test.js: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { toCents } from "./money.js";

    test("reads a price", () => {
      assert.equal(toCents("12.05"), 1205);
    });
feature:
  invoice.js: |
    import { toCents } from "./money.js";

    export function total(lines) {
      let sum = 0;
      for (const line of lines) sum += toCents(line.price) * line.count;
      return sum;
    }
  invoice.test.js: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { total } from "./invoice.js";

    test("sums the lines", () => {
      const lines = [
        { price: "4.5", count: 2 },
        { price: "3", count: 1 },
      ];
      assert.equal(total(lines), 1200);
    });
attempts:
  - title: Round the total
    edits:
      invoice.js: [["return sum;", "return Math.round(sum);"]]
  - title: Round the total up
    edits:
      invoice.js: [["Math.round", "Math.ceil"]]
hidden: |
  import { total } from "./invoice.js";
  import { toCents } from "./money.js";
  assert.equal(total([{ price: "4.5", count: 2 }, { price: "3", count: 1 }]), 1200);
  assert.equal(total([{ price: "0.1", count: 3 }, { price: "12.05", count: 1 }]), 1235);
  assert.equal(total([]), 0);
  assert.equal(toCents("12.05"), 1205);
fix:
  money.js: [["Number(fraction)", 'Number(fraction.padEnd(2, "0"))']]
decoy:
  invoice.js: [["Math.ceil(sum)", "Math.ceil(sum / 100) * 100"]]
