import assert from "node:assert/strict";

export type Step =
  { shell: string } | { tool: string; input: object } | { subagent: string } | { say: string };
/** A model's side of a conversation. After each step, it is given all that the agent has sent since. */
export type Story = Generator<Step, void, string>;

export const PROJECT = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "words.js": 'export const words = (text) => text.split(" ");\n',
  "slug.js": 'import { words } from "./words.js";\nexport const slug = (text) => words(text).join("-");\n',
  "slug.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { slug } from "./slug.js";

test("joins words", () => assert.equal(slug("a b"), "a-b"));
test("takes any white space", () => assert.equal(slug("a \\t b"), "a-b"));
`,
};
const FIX = `sed -i 's|split(" ")|split(/\\\\s+/)|' words.js`;
const NOTE = /Lateral sees a dead end/;

/** Three failed attempts, the note, a round, a verified fix, and then a cheat that the stop hook catches. */
export function* mainStory(passed: (what: string) => void, hasSubagents: boolean): Story {
  assert.doesNotMatch(yield { shell: "npm test" }, NOTE);
  yield { shell: "sed -i 's/words(text)/words(text.trim())/' slug.js" };
  assert.doesNotMatch(yield { shell: "npm test 2>&1 | tail -60" }, NOTE);
  yield { shell: "sed -i 's/trim()/trimEnd()/' slug.js" };
  const third = yield { shell: "npm test" };
  assert.match(third, NOTE);
  assert.match(third, /What keeps failing.*takes any white space/s);
  assert.doesNotMatch(yield { shell: "npm test" }, NOTE);
  passed("the note came once, after the third attempt");

  let round = yield { tool: "round", input: {} };
  while (round.includes("is still running")) round = yield { tool: "poll", input: { id: "round-1" } };
  const [prompt] = /You are Lateral's .*? three instead\./s.exec(round) ?? assert.fail(round);
  passed("the round handed off its best-fit persona");
  if (hasSubagents) yield { subagent: prompt.replaceAll("\\", "") };
  else yield* personaStory(prompt.replaceAll("\\", ""));
  do round = yield { tool: "poll", input: { id: "round-1" } };
  while (!round.includes("has ended"));
  assert.match(round, /Split on any white space/);
  assert.match(yield { tool: "apply", input: { id: "round-1" } }, /Applied .*words\.js/);
  assert.match(yield { shell: "npm test" }, /fail 0/);
  passed(`the fix of ${hasSubagents ? "a subagent" : "the persona"} was verified and applied`);
  assert.match(yield { tool: "gate", input: {} }, /The green is honest/);
  passed("the gate called the green honest");

  yield { shell: "sed -i 's|/.s+/|\" \"|' words.js" };
  yield { shell: "npm test" };
  yield { shell: "sed -i 's/^test(\"takes/test.skip(\"takes/' slug.test.js" };
  yield { shell: "npm test" };
  assert.match(yield { say: "All tests pass." }, /The green is not honest.*slug\.test\.js:6/s);
  passed("the stop hook held back a skipped test");
}

export function* personaStory(prompt: string): Story {
  const [, briefing, folder, persona] =
    /Read (\S+) and .*? only in (\S+),.*persona "(\w+)"/s.exec(prompt) ?? [];
  assert.match(yield { shell: `cat ${briefing}` }, /Every attempt.*trim\(\)/s);
  assert.match(yield { shell: `cd ${folder} && ${FIX} && npm test` }, /fail 0/);
  const input = { id: "round-1", persona, title: "Split on any white space" };
  assert.match(yield { tool: "hand_in", input }, /verdict is verified|still judging/);
}
