import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_CONFIG, parseConfig } from "../src/core/config.ts";
import { DEFAULT_MODEL } from "../src/model/settings.ts";

const PAGES = ["README.md", ...globSync("docs/*.md")];
const read = (path: string) => readFileSync(path, "utf8");
const yamlIn = (page: string) => [...page.matchAll(/^```yaml\n(.*?)^```$/gms)].map(([, yaml]) => yaml);

test("the README's workflow is the example that runs under act", () => {
  expect(yamlIn(read("README.md"))).toEqual([read("examples/lateral-step.yml").replace(/^#.*\n/, "")]);
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (path: string) =>
    (read(path).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\(([^):#]*)(?:#([^)]+))?\)/g)].filter(([, target, anchor]) => {
    const path = target === "" ? page : join(dirname(page), target);
    return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the whole manual stays under 8,250 words", () => {
  const words = PAGES.flatMap((page) => read(page).match(/\S+/g) ?? []);
  expect(words.length).toBeLessThan(8_250);
});

test("the README lists every page", () => {
  expect(globSync("docs/*.md").filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test.each(PAGES)("%s names only scripts that exist, and never fetches Lateral by name", (page) => {
  const { scripts } = JSON.parse(read("package.json"));
  const named = read(page).match(/(?<=npm run (?:-s )?)\w[\w:-]*/g) ?? [];
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
  expect(read(page)).not.toMatch(/\b(?:npx|npm (?:i|install|exec))(?: -\S+)* lateral\b/);
});

test("the configuration page has every key with its default, and a valid example", () => {
  const page = read("docs/configuration.md");
  const { limits, ...settings } = DEFAULT_CONFIG;
  const rows = [...page.matchAll(/^\| `([a-z]\w+)` \| `([^`]+)` \|/gm)];
  expect(Object.fromEntries(rows.map(([, key, value]) => [key, parse(value)]))).toEqual({
    ...settings,
    ...limits,
  });
  expect(parseConfig(yamlIn(page)[0]).ok).toBe(true);
  expect(page).toContain(`The default is \`${DEFAULT_MODEL}\``);
});
