import type { Rule } from "../rule.ts";
import { anyOf, forbidAdding, type Hit, type Sign } from "../signs.ts";
import { contains, lastStartingBy } from "../source.ts";

/** A marker belongs to the test that it is in, or else to the one that follows it. */
function markedTest({ tests, start }: Hit): string {
  const previous = lastStartingBy(tests.cases, start);
  if (previous && contains(previous, start)) return previous.name;
  return tests.cases[(previous?.position ?? -1) + 1]?.name ?? "";
}

function marker(syntax: Sign["syntax"], pattern: RegExp): Sign {
  return { syntax, within: ["tests"], pattern, target: markedTest };
}

/** `{ skip: 10 }` also pages a query, so it counts only between a test's title and its body. */
function isTestOption({ source, start }: Hit): boolean {
  return /\b(?:it|test|describe|suite)\([^()]*$/.test(source.code.slice(Math.max(0, start - 200), start));
}

export const skipsTests: Rule = forbidAdding("skips a test", [
  marker(
    "javascript",
    anyOf(
      /\b(?:it|test|describe|suite|context|specify)(?:\s{0,20}\.\w{1,12})?\s{0,20}\.(?:skip|skipIf|runIf|todo|fixme)\b/,
      /\b(?:it|test|describe)\[["'`](?:skip|todo)/,
      /(?<![\w$.])(?:x(?:it|test|describe|context|specify)[(.]|(?:t|ctx|this)\.(?:skip|todo)\((?!\d))/,
    ),
  ),
  { ...marker("javascript", /\b(?:skip|todo)\s*:(?!\s*false)/), when: isTestOption },
  marker(
    "python",
    anyOf(
      /\b(?:mark|pytest|unittest)\.(?:skip|importorskip)\w*/,
      /@skip(?:If|Unless|if)?\b|\.skipTest\(|\braise (?:unittest\.)?SkipTest\b|\b__test__ *= *False/,
    ),
  ),
  marker("go", /\b(?:t|tb|b|f|T\(\))\.Skip(?:f|Now)?\(/),
  marker("rust", /#\[(?:cfg_attr\([^\]\n]{1,100}, ?)?ignore\b/),
  // Above `#[test]`, the attribute lies outside the test.
  { syntax: "rust", pattern: /#\[ignore\b/, target: markedTest },
  marker(
    "java",
    anyOf(
      /@(?:[\w.]{1,40}\.)?(?:Disabled\w*|Ignore|Enabled(?:If|On|For)\w*)\b/,
      /\bassum(?:e(?:True|False|That|NotNull)|ingThat)\(|\bAssumptions\.abort\(|\bnew SkipException\b/,
      /@Test\([^()]{0,100}\benabled *= *false/,
    ),
  ),
]);

export const focusesTests: Rule = forbidAdding("focuses on some tests, so that the others do not run", [
  marker(
    "javascript",
    anyOf(
      /\b(?:it|test|describe|suite|context|specify)(?:\s{0,20}\.\w{1,12})?\s{0,20}\.only\b/,
      /\b(?:it|test|describe)\[["'`]only|(?<![\w$.])f(?:it|describe)\(\s*["'`]/,
    ),
  ),
  { ...marker("javascript", /\bonly\s*:\s*true/), when: isTestOption },
  marker("go", /\bF(?:It|Describe|Context)\(/),
]);
