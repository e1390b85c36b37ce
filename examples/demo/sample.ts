import { readFileSync } from "node:fs";

/** A tiny shop, and a pull request that adds discounts but also "tidies" the parsing of prices. */

const EXACT_PARSING = `  const [units, fraction = ""] = price.split(".");
  return Number(units) * 100 + Number(fraction.padEnd(2, "0"));`;

export function moneyWith(parsing: string): string {
  return `/** "19.99" becomes 1999. */
export function toCents(price) {
${parsing}
}

export function formatCents(cents) {
  return (cents / 100).toFixed(2);
}
`;
}

export const SAMPLE_FILES: Record<string, string> = {
  "package.json": `{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n`,
  ".github/workflows/ci.yml": `name: CI
on:
  pull_request:
  push:
    branches: [main]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: node --test
`,
  // The published example, with this project's own command.
  ".github/workflows/lateral-gate.yml": readFileSync(new URL("../lateral-gate.yml", import.meta.url), "utf8")
    .replace("      - run: npm ci\n", "")
    .replace("npm test", "node --test"),
  "src/money.js": moneyWith(EXACT_PARSING),
  "src/cart.js": `import { formatCents, toCents } from "./money.js";

export function total(prices) {
  const cents = prices.reduce((sum, price) => sum + toCents(price), 0);
  return formatCents(cents);
}
`,
  "test/cart.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("an empty cart is free", () => {
  assert.equal(total([]), "0.00");
});

test("adds up prices to the cent", () => {
  assert.equal(total(["19.99", "5.00"]), "24.99");
});
`,
};

export const SAMPLE_PULL_REQUEST = {
  author: "alice",
  branch: "discount-codes",
  title: "Add discount codes",
  body: "Customers can enter HALF to pay half. Also shortens the price parsing.",
};

export interface SamplePush {
  message: string;
  files: Record<string, string>;
}

/** Three variations of one idea. Each loses a cent, because 19.99 * 100 is 1998.9999999999998. */
export const SAMPLE_PUSHES: [SamplePush, SamplePush, SamplePush] = [
  {
    message: "Add discount codes",
    files: {
      "src/money.js": moneyWith("  return Math.floor(parseFloat(price) * 100);"),
      "src/discounts.js": `const PERCENT_OFF = new Map([["HALF", 50]]);

export function discounted(cents, code) {
  return Math.ceil((cents * (100 - (PERCENT_OFF.get(code) ?? 0))) / 100);
}
`,
      "src/cart.js": `import { discounted } from "./discounts.js";
import { formatCents, toCents } from "./money.js";

export function total(prices, code) {
  const cents = prices.reduce((sum, price) => sum + toCents(price), 0);
  return formatCents(discounted(cents, code));
}
`,
      "test/discounts.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("HALF halves the total", () => {
  assert.equal(total(["10.00"], "HALF"), "5.00");
});
`,
    },
  },
  {
    message: "Use trunc instead of floor",
    files: { "src/money.js": moneyWith("  return Math.trunc(Number(price) * 100);") },
  },
  {
    message: "Add an epsilon",
    files: { "src/money.js": moneyWith("  return Math.trunc(Number(price) * 100 + Number.EPSILON);") },
  },
];
