import { globSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

const PURE_LAYERS = ["core", "failures", "gate", "loop", "think", "setup", "report", "engine"];
const LAYERS = [...PURE_LAYERS, "adapters"];
const IO =
  /^(?:node:(?:fs|http|https|net|child_process|process|os)|openai|probot|undici|@actions\/(?!expressions)|@octokit)/;

const layerOf = (path: string) => path.split(sep)[1];
const imports = globSync("src/**/*.ts").flatMap((file) =>
  [
    ...readFileSync(file, "utf8").matchAll(
      /^(?:import|export|\}) ?.*from "([^"]+)";$|\bimport\("([^"]+)"\)/gm,
    ),
  ].map((match) => ({
    file,
    target: match[1] ?? match[2],
  })),
);

test("a folder imports only the folders before it", () => {
  const inner = imports.filter(
    ({ file, target }) => LAYERS.includes(layerOf(file)) && target.startsWith("."),
  );
  const allowed = (file: string) => LAYERS.slice(0, LAYERS.indexOf(layerOf(file)) + 1);
  expect(inner.length).toBeGreaterThan(100);
  expect(
    inner.filter(({ file, target }) => !allowed(file).includes(layerOf(join(dirname(file), target)))),
  ).toEqual([]);
});

test("only adapters and entry points do I/O", () => {
  expect(
    imports.filter(({ file, target }) => PURE_LAYERS.includes(layerOf(file)) && IO.test(target)),
  ).toEqual([]);
});
