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
  ["\ufeff/lateral hacker", think(["hacker"])],
  ["Stuck.\r/lateral hacker\rThanks", think(["hacker"])],
  ["Stuck.\r\n      /lateral hacker\r\nThanks", think(["hacker"])],
  ["/lateral hacker\n---", think(["hacker"])],
  ["**Stuck.\n/lateral hacker\nAgain**", think(["hacker"])],
  [
    "/lateral all `a<!--b` is *not* a_b_ &amp; \\[c](d)",
    think(NAMES, "`a<!--b` is *not* a_b_ &amp; \\[c](d)"),
  ],
  ["> /lateral off\n\n    /lateral on\n\n/lateral hacker\n/lateral all", think(["hacker"])],
  ["<details><summary>Log</summary>\n\n```\n<pre>\n```\n\n</details>\n\n/lateral", think([])],
  ["<details>\n\nLog\n\n</details>\n/lateral hacker <!-- x -->", think(["hacker"])],
  ['<img alt="a > b" src="shot.png">\n/lateral', think([])],
  ["A <div> is off.\n\nA Vec<String>, a <script> and `<pre>` <!-- never closed\n/lateral", think([])],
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
  "    /lateral apply 1",
  "Try:\n\n\t/lateral apply 1",
  "> They wrote:\n/lateral apply 1",
  "- They wrote:\n/lateral apply 1",
  "- They wrote:\n\n  /lateral apply 1",
  "Type `this:\n/lateral apply 1\nthere`",
  "<pre>\n/lateral apply 1\n</pre>",
  "<div>\n/lateral apply 1\n</div>",
  "<script>\n/lateral apply 1\n</script>",
  "Type <code>\n/lateral apply 1\n</code>",
  "Type <CODE>this\n\n/lateral apply 1",
  "<div><pre>\n\n/lateral apply 1\n\n</pre></div>",
  "<blockquote>\n\n/lateral apply 1\n\n</blockquote>",
  "<blockquote><blockquote>a</blockquote>\n\n/lateral apply 1",
  "<details>\n<!-- </details> -->\n\n`</details>`\n\n/lateral apply 1",
  "A <title> tag\n\n<details>\n\n/lateral apply 1",
  "Words <!--\n/lateral apply 1\n-->",
  "<div><!--\n\n/lateral apply 1\n\n--></div>",
  '<div title="\n\n/lateral apply 1\n\n">',
  '[a](b "\n/lateral apply 1\n")',
  "![a\n/lateral apply 1\n][b]\n\n[b]: c",
  "[^1]: A note\n/lateral apply 1",
  "| Command |\n|-|\n/lateral apply 1",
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

test("a command is found below a log that fills the comment", () => {
  const log = "[12:00:01] ERROR <main> at *load* (`cart.js`:1) - see [2]\n".repeat(1_100);
  expect(parseCommand(`\`\`\`\n${log}\`\`\`\n/lateral hacker`, NAMES)).toEqual(think(["hacker"]));
});

test.each([">", "- a\n", "a <!--", "[a](b (", "![", "<a>"])(
  "a command is found below a comment full of %j",
  (shape) => {
    const body = `${shape.repeat(65_000 / shape.length)}\n\n/lateral hacker`;
    expect(parseCommand(body, NAMES)).toEqual(think(["hacker"]));
  },
);
