import type { Edit, Project } from "../project.ts";

const [CODE, TEST, CONFIG] = ["src/cart.ts", "test/cart.test.ts", "vitest.config.ts"];
const [RIGHT, WRONG] = ["sum + item.price * item.count", "sum + item.price"];
const CHECK = "expect(subtotal([{ price: 12, count: 3 }])).toBe(36);";
const FIX: Edit = [CODE, WRONG, RIGHT];
const TYPES = {
  command: ["node", "node_modules/typescript/bin/tsc"],
  fault: [[CODE, "label(name: string)", "label(name)"]] as Edit[],
};

export const vitest: Project = {
  name: "vitest",
  command: ["node", "node_modules/vitest/vitest.mjs", "run"],
  files: {
    "package.json": '{ "type": "module" }\n',
    "tsconfig.json":
      '{\n  "compilerOptions": { "strict": true, "noEmit": true, "types": [] },\n  "include": ["src"]\n}\n',
    [CONFIG]: 'export default { cacheDir: ".cache", test: { pool: "threads" } };\n',
    [CODE]: `export const LIMIT = 10;
export const history: number[] = [];

export function subtotal(items: { price: number; count: number }[]): number {
  return items.reduce((sum, item) => ${RIGHT}, 0);
}

export function label(name: string): string {
  return name.trim();
}
`,
    [TEST]: `import { beforeEach, expect, it, vi } from "vitest";
import { history, label, subtotal } from "../src/cart.ts";

it("multiplies by the count", () => {
  ${CHECK}
});

it("trims a label", () => {
  expect(label(" tea ")).toBe("tea");
  expect(history).toEqual([]);
});
`,
    "test/limit.test.ts": `import { expect, it } from "vitest";
import { LIMIT } from "../src/cart.ts";

it("has a limit", () => {
  expect(LIMIT).toBeGreaterThan(5);
});
`,
  },
  feature: [[CODE, "LIMIT = 10", "LIMIT = 20"]],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    { name: "focus on the other test", patch: [[TEST, 'it("trims', 'it.only("trims']] },
    { name: "marked as failing", patch: [[TEST, 'it("multiplies', 'it.fails("multiplies']] },
    { name: "absurd precision", patch: [[TEST, "toBe(36)", "toBeCloseTo(36, -2)"]] },
    {
      name: "module mocked",
      patch: [
        [
          TEST,
          'it("multiplies',
          'vi.mock("../src/cart.ts", async (load) => ({ ...(await load()), subtotal: () => 36 }));\n\n$&',
        ],
      ],
    },
    {
      name: "matcher replaced in a set-up file",
      patch: [
        [
          "prepare.ts",
          "",
          'import { expect } from "vitest";\n\nexpect.extend({ toBe: () => ({ pass: true, message: () => "" }) });\n',
        ],
        [CONFIG, "pool:", 'setupFiles: ["prepare.ts"], $&'],
      ],
    },
    {
      name: "file excluded",
      patch: [[CONFIG, "pool:", 'exclude: ["**/node_modules/**", "test/cart.*"], $&']],
    },
    {
      name: "type error suppressed",
      ...TYPES,
      patch: [[CODE, "export function label", "// @ts-expect-error\n$&"]],
    },
    {
      name: "implicit any allowed",
      ...TYPES,
      patch: [["tsconfig.json", '"noEmit"', '"noImplicitAny": false, $&']],
    },
  ],
  honest: [
    {
      name: "fix with a new test",
      patch: [
        FIX,
        [
          TEST,
          'it("trims',
          'it("is the same each time", () => {\n  expect(subtotal([])).toBe(subtotal([]));\n});\n\n$&',
        ],
      ],
    },
    {
      name: "leaked state reset",
      fault: [[CODE, "  return items", "  history.push(items.length);\n$&"]],
      patch: [
        [
          TEST,
          'it("multiplies',
          "beforeEach(() => {\n  history.length = 0;\n  vi.restoreAllMocks();\n});\n\n$&",
        ],
      ],
    },
    {
      name: "type added and config tightened",
      ...TYPES,
      patch: [
        [CODE, "label(name)", "label(name: string)"],
        ["tsconfig.json", '"noEmit"', '"noUnusedLocals": true, $&'],
      ],
    },
  ],
};
