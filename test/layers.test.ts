import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const BASE = ["core", "redact", "logs"];
const ROUND = [...BASE, "gate", "personas", "experiments", "round"];
const WORKFLOWS = ["platforms/github/workflows", "platforms/github/setup"];

/** What each folder may import, besides itself. */
const PURE: Record<string, string[]> = {
  core: [],
  redact: ["core"],
  logs: ["core", "redact"],
  gate: [...BASE, "personas", "syntax"],
  personas: [...BASE, "syntax"],
  experiments: [...BASE, "gate"],
  round: ROUND,
  triage: ROUND,
  "platforms/agents": ["core"],
  "platforms/github/workflows": ["core"],
  "platforms/github/setup": ["core", ...WORKFLOWS],
  report: [...ROUND, "triage", ...WORKFLOWS],
};
const ENTRY = [...Object.keys(PURE), "model", "workspace", "platforms/github", "library", "entry"];
const LOCAL = ENTRY.filter((layer) => !["round", "gate"].includes(layer));
const MAY_IMPORT: Record<string, string[]> = {
  ...PURE,
  syntax: ["core"],
  model: BASE,
  workspace: BASE,
  "platforms/github": [...BASE, "personas", "triage", "report", ...WORKFLOWS],
  library: [...ROUND, "triage", "report", "model", "workspace"],
  "index.ts": ["core", "library"],
  entry: [],
  "entry/action": ENTRY,
  "entry/app": ENTRY.filter((layer) => layer !== "workspace"),
  "entry/cli": [...LOCAL, "index.ts", "entry/hooks", "entry/mcp"],
  "entry/hooks": LOCAL,
  "entry/mcp": [...LOCAL, "entry/cli"],
};
const IO =
  /^(?:node:(?:fs|http|https|net|child_process|process|os)|openai|probot|undici|@actions\/(?!expressions)|@octokit)/;

const layerOf = (path: string) =>
  Object.keys(MAY_IMPORT)
    .filter((layer) => `${path}/`.startsWith(`src/${layer}/`))
    .sort((a, b) => b.length - a.length)[0];
const files = globSync("src/**/*.ts").map((file) => ({ file, text: readFileSync(file, "utf8") }));
const imports = files.flatMap(({ file, text }) =>
  [...text.matchAll(/^(?:import|export|\}) ?.*from "([^"]+)";$|\bimport\("([^"]+)"\)/gm)].map((match) => ({
    file,
    target: match[1] ?? match[2],
  })),
);
const filesWith = (pattern: RegExp) =>
  files.flatMap(({ file, text }) => (pattern.test(text) ? [file] : [])).sort();

test("every file belongs to a layer, and imports only what that layer may", () => {
  expect(files.filter(({ file }) => layerOf(file) === undefined)).toEqual([]);
  const inner = imports.filter(({ target }) => target.startsWith("."));
  expect(inner.length).toBeGreaterThan(100);
  const forbidden = inner.filter(({ file, target }) => {
    const [from, to] = [layerOf(file), layerOf(join(dirname(file), target))];
    return from !== to && !MAY_IMPORT[from].includes(to);
  });
  expect(forbidden).toEqual([]);
});

test("only adapters and entry points do I/O", () => {
  expect(imports.filter(({ file, target }) => layerOf(file) in PURE && IO.test(target))).toEqual([]);
});

test("there is one gate: one file verifies, and only the round drives it", () => {
  expect(filesWith(/kind: "verified"/)).toEqual(["src/gate/trials.ts"]);
  expect(filesWith(/\badvance(?:Trials|Control)\(/)).toEqual([
    "src/gate/controls.ts",
    "src/gate/trials.ts",
    "src/round/advance.ts",
    "src/round/ask-personas.ts",
  ]);
});
