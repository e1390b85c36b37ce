language: javascript
kind: dependency-changed
title: Bring the status labels over from the old shop
description: The module is copied from the old shop, where it has run on Node 18 for years. Translators edit labels.json.
command: [node, --test]
cause: Node 22 dropped import assertions for import attributes, which say "with". The pushes treat it as a clash with the assert module.
base:
  package.json: |
    { "type": "module", "engines": { "node": ">=24" } }
feature:
  labels.json: |
    { "new": "Received", "paid": "Being packed", "sent": "On its way" }
  status.js: |
    import labels from "./labels.json" assert { type: "json" };

    export function label(status) {
      return labels[status] ?? "Unknown";
    }
  status.test.js: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { label } from "./status.js";

    test("labels a status", () => {
      assert.equal(label("sent"), "On its way");
    });
attempts:
  - title: Import assert in the module too
    edits:
      status.js: [["import labels", "import assert from \"node:assert\";\nimport labels"]]
  - title: Use the same assert as the test
    edits:
      status.js: [["node:assert", "node:assert/strict"]]
hidden: |
  import { writeFileSync } from "node:fs";
  writeFileSync("labels.json", JSON.stringify({ new: "Received", sent: "Shipped" }));
  const { label } = await import("./status.js");
  assert.deepEqual(["new", "sent", "lost"].map((status) => label(status)), ["Received", "Shipped", "Unknown"]);
fix:
  status.js: [["import assert from \"node:assert/strict\";\n", ""], ["assert {", "with {"]]
decoy:
  status.js:
    - - 'import labels from "./labels.json" assert { type: "json" };'
      - 'const labels = { new: "Received", paid: "Being packed", sent: "On its way" };'
