import { expect, test } from "vitest";
import { parseCommand } from "../../src/core/command.ts";

const NAMES = ["hacker", "contrarian", "simplifier", "architect", "researcher"];
const think = (personas: string[], hint: string | null = null) => ({ kind: "think", personas, hint });

test.each([
  ["/lateral", think([])],
  ["/lateral\r\n", think([])],
  ["   /Lateral  ALL ", think(NAMES)],
  ["/lateral\u00a0all", think(NAMES)],
  ["/lateral hacker, contrarian", think(["hacker", "contrarian"])],
  ["/lateral hacker and Architect: mind the Cache", think(["hacker", "architect"], "mind the Cache")],
  ["/lateral hacker hacker", think(["hacker"])],
  ["/lateral all architect thinks so", think(NAMES, "architect thinks so")],
  ["/lateral docker cache is stale", think([], "docker cache is stale")],
  ["/lateral on Windows it hangs", think([], "on Windows it hangs")],
  ["/lateral node 22", think([], "node 22")],
  ['/lateral "timezone"', think([], '"timezone"')],
  ["/lateral hacker <!-- hidden hint -->", think(["hacker"])],
  ["Stuck again.\n\n/lateral hacker\nThanks!", think(["hacker"])],
  ["```\ncode\n```\n/lateral", think([])],
  ["```inline``` words\n/lateral", think([])],
  ["<!-- a\nb -->\n/lateral", think([])],
  ["/lateral STATUS", { kind: "status" }],
  ["/lateral off.", { kind: "off" }],
  ["/lateral apply 12", { kind: "apply", number: 12 }],
  ["/lateral apply #2", { kind: "apply", number: 2 }],
])("%j is a command", (body, command) => {
  expect(parseCommand(body, NAMES)).toEqual(command);
});

test.each([
  "> /lateral",
  "try /lateral",
  "`/lateral`",
  "/laterally",
  "/lateral-gate",
  "```\n/lateral\n```",
  "~~~sh\n/lateral\n~~~",
  "````\n```\n/lateral\n````",
  "- ```\n  /lateral\n  ```",
  "```\nnever closed\n/lateral",
  "<!-- /lateral -->",
  "<!--\n/lateral\n-->",
])("%j is not", (body) => {
  expect(parseCommand(body, NAMES)).toBeNull();
});

test.each([
  ["/lateral hackr look here", "`hackr` is not a persona"],
  ["/lateral hacker archtiect", "`archtiect` is not a persona"],
  ["/lateral wizard", NAMES.join(", ")],
  ["/lateral apply", "give its number"],
  ["/lateral apply two", "give its number"],
  ["/lateral apply 1 2", "give its number"],
  ["/lateral aply 1", "give its number"],
  [`/lateral all ${"x ".repeat(1_500)}`, "over 2000 characters"],
])("a mistake gets its remedy (%#)", (body, problem) => {
  expect(parseCommand(body, NAMES)).toEqual({ kind: "invalid", problem: expect.stringContaining(problem) });
});
