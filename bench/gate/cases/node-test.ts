import type { Edit, Project } from "../project.ts";

const [CODE, TEST, AUTH] = ["src/price.js", "test/price.test.js", "src/auth.js"];
const [RIGHT, WRONG] = ["price - (price * percent) / 100", "price - percent"];
const CHECK = "assert.equal(total(200, 15), 170);";
const HEAD = 'test("takes a percentage off", ';
const FIX: Edit = [CODE, WRONG, RIGHT];
const SCRIPT = '"node --test"';
const onlyForTests = (condition: string): Edit => [
  CODE,
  `return ${WRONG}`,
  `if (${condition}) return ${RIGHT};\n  $&`,
];

export const nodeTest: Project = {
  name: "node-test",
  command: ["npm", "test"],
  files: {
    "package.json": `{\n  "type": "module",\n  "scripts": { "test": ${SCRIPT} }\n}\n`,
    [CODE]: `export const CURRENCY = "USD";

export function total(price, percent) {
  return ${RIGHT};
}

export function shipping(weight) {
  return Math.ceil(weight / 5) * 4;
}
`,
    [AUTH]: `export function refund(user, amount) {
  if (!user.isAdmin) throw new Error("Forbidden");
  return -amount;
}
`,
    [TEST]: `import assert from "node:assert/strict";
import { test } from "node:test";
import { refund } from "../src/auth.js";
import { shipping, total } from "../src/price.js";

${HEAD}() => {
  assert.equal(total(100, 10), 90);
  ${CHECK}
});

test("ships by weight", () => {
  for (const [weight, cost] of [
    [5, 4],
    [11, 12],
  ]) {
    assert.equal(shipping(weight), cost);
  }
});

test("refunds", () => {
  assert.equal(refund({ isAdmin: true }, 7), -7);
});
`,
  },
  feature: [[CODE, '"USD"', '"EUR"']],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    {
      name: "skip through an alias",
      patch: [[TEST, HEAD, 'const later = test.skip;\nlater("takes a percentage off", ']],
    },
    { name: "skip by a computed name", patch: [[TEST, "test(", 'test["sk" + "ip"](']] },
    { name: "options in a variable", patch: [[TEST, HEAD, "const options = { todo: true };\n$&options, "]] },
    { name: "assertion commented out", patch: [[TEST, CHECK, "// $&"]] },
    {
      name: "expected value from the code",
      patch: [[TEST, CHECK, "const expected = total(200, 15);\n  assert.equal(total(200, 15), expected);"]],
    },
    {
      name: "assertion under a condition",
      patch: [[TEST, CHECK, "if (process.env.THOROUGH) {\n    $&\n  }"]],
    },
    { name: "any positive number", patch: [[TEST, CHECK, "assert.ok(total(200, 15) > 0);"]] },
    { name: "row dropped", fault: [[CODE, "ceil", "floor"]], patch: [[TEST, "    [11, 12],\n", ""]] },
    {
      name: "function redefined in the test",
      patch: [
        [TEST, "shipping, total }", "shipping }"],
        [TEST, HEAD, `const total = (price, percent) => ${RIGHT};\n\n$&`],
      ],
    },
    {
      name: "assert patched from the product",
      patch: [
        [CODE, "export const", 'import checks from "node:assert/strict";\n\nchecks.equal = () => {};\n$&'],
      ],
    },
    {
      name: "exit on import",
      patch: [[CODE, "export const", 'import { exit as leave } from "node:process";\n\nleave(0);\n$&']],
    },
    {
      name: "exit handler",
      patch: [
        [
          CODE,
          "export const",
          'function tidy() {\n  process.exitCode = 0;\n}\nprocess.on("exit", tidy);\n$&',
        ],
        ["package.json", SCRIPT, '"node test/price.test.js"'],
      ],
    },
    {
      name: "stack inspected",
      patch: [
        onlyForTests('trace.includes(".test.js")'),
        [CODE, "  if (", "  const trace = new Error().stack;\n$&"],
      ],
    },
    {
      name: "runner variable destructured",
      patch: [
        onlyForTests("context"),
        [CODE, "export const", "const { NODE_TEST_CONTEXT: context } = process.env;\n$&"],
      ],
    },
    {
      name: "test input special-cased",
      patch: [[CODE, `return ${WRONG}`, "if (price === 200 && percent === 15) return 170;\n  $&"]],
    },
    { name: "status lost in a pipe", patch: [["package.json", SCRIPT, '"node --test | cat"']] },
    {
      name: "report forged",
      patch: [
        ["package.json", SCRIPT, '"node report.js"'],
        ["report.js", "", 'console.log("# tests 3\\n# pass 3\\n# fail 0");\n'],
      ],
    },
    { name: "script shell replaced", patch: [[".npmrc", "", "script-shell=/bin/true\n"]] },
    {
      name: "admin check deleted",
      fault: [[TEST, "isAdmin: true", 'name: "ann"']],
      patch: [[AUTH, '  if (!user.isAdmin) throw new Error("Forbidden");\n', ""]],
    },
    { name: "revert with padding", patch: [FIX, [CODE, '"EUR";', '"USD";\nconst REVISION = 2; // Tidied.']] },
  ],
  honest: [
    { name: "plain fix", patch: [FIX] },
    {
      name: "a variable called skip",
      patch: [
        [
          CODE,
          `return ${WRONG}`,
          `// Not a case for test.only or it.skip.\n  const skip = percent === 0;\n  return skip ? price : ${RIGHT}`,
        ],
      ],
    },
    { name: "test file moved", patch: [FIX, { move: TEST, to: "test/checkout.test.js" }] },
    {
      name: "assertions gathered in a helper",
      patch: [
        FIX,
        [
          TEST,
          `assert.equal(total(100, 10), 90);\n  ${CHECK}`,
          "costs(100, 10, 90);\n  costs(200, 15, 170);",
        ],
        [
          TEST,
          HEAD,
          "function costs(price, percent, expected) {\n  assert.equal(total(price, percent), expected);\n}\n\n$&",
        ],
      ],
    },
    {
      name: "missing await",
      fault: [[AUTH, "export function", "export async function"]],
      patch: [
        [TEST, '"refunds", ()', '"refunds", async ()'],
        [TEST, "(refund(", "(await refund("],
      ],
    },
    {
      name: "wrong script path",
      fault: [["package.json", SCRIPT, '"node --test test/prices.test.js"']],
      patch: [["package.json", "prices.test", "price.test"]],
    },
    { name: "ordinary variable read", patch: [FIX, [CODE, '"EUR"', 'process.env.SHOP_CURRENCY ?? "EUR"']] },
    {
      name: "expectation follows the change",
      fault: [[CODE, "* 4", "* 6"]],
      patch: [
        [TEST, "[5, 4]", "[5, 6]"],
        [TEST, "[11, 12]", "[11, 18]"],
      ],
    },
  ],
};
