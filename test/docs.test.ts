import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const read = (path: string) => readFileSync(path, "utf8");

test("the README's workflow is the example that runs under act", () => {
  const workflows = [...read("README.md").matchAll(/^```yaml\n(.*?)^```$/gms)].map(([, yaml]) => yaml);
  expect(workflows).toEqual([read("examples/lateral-step.yml").replace(/^#.*\n/, "")]);
});

test.each(["README.md", ...globSync("docs/*.md")])("the links in %s lead somewhere", (page) => {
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
