import { expect, test } from "vitest";
import { withOwnPersonas } from "../../src/personas/personas.ts";
import { personas } from "../support/facts.ts";

const withFile = (name: string, text: string) =>
  withOwnPersonas(personas, { files: { [name]: text }, problems: [] });

test.each([
  "You are the DBA.",
  "---\n---\nYou are the DBA.\n",
  "\uFEFF---\r\nname: DBA\r\n---\r\n\r\nYou are the DBA.\r\n",
])("%j adds a persona", (text) => {
  const { personas: all, problems } = withFile("dba.md", text);
  expect([all.length, all.at(-1), problems]).toMatchObject([
    6,
    { name: "dba", prompt: "You are the DBA." },
    [],
  ]);
});

test("a built-in's name replaces it", () => {
  const { personas: all } = withFile("Hacker.md", "Ours.");
  expect(all.map(({ name }) => name)).toEqual(personas.map(({ name }) => name));
  expect(all.find(({ name }) => name === "hacker").prompt).toBe("Ours.");
});

test.each([
  ["dba.md", "---\nsummary: x\n---\n", "no prompt"],
  ["dba.md", "---\nfits: [stuck]\n---\nx", "fits: "],
  ["dba.md", "---\ncolour: red\n---\nx", "colour"],
  ["dba.md", "---\nname: [\n---\nx", "cannot be used"],
  ["status.md", "x", "that word is a command"],
  ["my dba.md", "x", "letters, digits and hyphens"],
])("%s with %j is reported by name", (name, text, problem) => {
  const { problems } = withFile(name, text);
  expect(problems).toEqual([expect.stringContaining(problem)]);
  expect(problems[0]).toContain(`.github/lateral/personas/${name}`);
});
