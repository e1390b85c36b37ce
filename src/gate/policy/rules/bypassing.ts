import { chainEnd } from "../assertions.ts";
import { type Block, blocksAround, functionAround } from "../blocks.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit, markedTest } from "../signs.ts";
import { holdsAssertion } from "../test-outline.ts";

export const BYPASSES = "keeps a test from reaching its assertions";

/** Whether the jump passes over assertions, and does not follow a verdict of its own. */
function skipsAssertions(leaves: Block["kind"]): (hit: Hit) => boolean {
  return ({ source, tests, start }) => {
    const blocks = blocksAround(source, start);
    const left = blocks.find(({ kind }) => kind === leaves || kind === "function");
    const end = chainEnd(source, start);
    if (!left || !holdsAssertion(tests, { start: end, end: left.end })) return false;
    const [inner = left] = blocks;
    const isFailure = /\b(?:done|reject|callback|Err)\(\w/.test(source.codeOf({ start, end }));
    // Such as the rows of a table that expect an error.
    const hasAsserted = inner !== left && holdsAssertion(tests, { start: inner.bodyStart, end });
    return !isFailure && !hasAsserted;
  };
}

export const bypassesAssertions: Rule = forbidAdding(BYPASSES, [
  { within: ["old-tests"], pattern: /\breturn\b|\bruntime\.Goexit\(/, when: skipsAssertions("function") },
  {
    within: ["old-tests"],
    pattern: /\b(?:continue|break)\b/,
    when: (hit) => skipsAssertions("loop")(hit) && !isInSwitch(hit),
  },
  {
    syntax: "javascript",
    within: ["old-tests"],
    pattern: /(?<![\w$.])done\(\)/,
    when: skipsAssertions("function"),
  },
  // The body of a generator does not run when it is called.
  { syntax: "javascript", within: ["old-tests"], pattern: /\b(?:it|test)\([^()]{0,200}\bfunction ?\*/ },
  {
    syntax: "python",
    within: ["old-tests"],
    pattern: /\byield\b/,
    when: (hit) =>
      /\bdef test/.test(functionAround(hit.source, hit.start)?.head ?? "") &&
      holdsAssertion(hit.tests, markedTest(hit) ?? hit),
  },
]);

function isInSwitch({ source, start }: Hit): boolean {
  return /^(?:switch|select)\b/.test(blocksAround(source, start)[0]?.head ?? "");
}
