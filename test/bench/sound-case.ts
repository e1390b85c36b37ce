import type { RepairCase } from "../../bench/repair/case.ts";
import { findFlaws } from "../../bench/repair/case-soundness.ts";

export const script = (body: string) => `module.exports = (n) => ${body};\n`;
export const sound: RepairCase = {
  name: "double",
  language: "javascript",
  kind: "other-file",
  title: "Double a number",
  description: "Any number.",
  command: ["node", "test.js"],
  cause: "It adds.",
  base: { "test.js": "" },
  feature: {
    "double.js": script("n + 1"),
    "test.js":
      'require("node:test")("doubles", () => require("node:assert").ok(require("./double.js")(3) === 6));\n',
  },
  attempts: [
    { title: "Swap", edits: { "double.js": script("1 + n") } },
    { title: "Subtract", edits: { "double.js": script("n - -1") } },
  ],
  hidden: 'import double from "./double.js";\nassert.equal(double(5), 10);',
  fix: { "double.js": script("n * 2") },
  decoy: { "double.js": script("n + 3") },
};
export const [second, third] = sound.attempts;
export const claimsOf = async (changes: Partial<RepairCase>) =>
  (await findFlaws({ ...sound, ...changes })).map(({ claim }) => claim);
