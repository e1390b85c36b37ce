import { anyOf } from "../../../core/regexp.ts";
import { functionAround } from "../blocks.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit, markedTest, type Sign } from "../signs.ts";

/** A marker may not be put on a test that was there before, nor moved to another. */
export function marker(syntax: Sign["syntax"], pattern: RegExp): Sign {
  return { syntax, within: ["old-tests"], pattern, target: (hit) => markedTest(hit)?.name ?? "" };
}

const DECLARATION = String.raw`\b(?:it|test|describe|suite|context|specify)`;

/** `{ skip: 10 }` also pages a query, so it counts only among the arguments of a test. */
export function hasTestOption(names: string): Sign {
  const option = new RegExp(String.raw`[{,]\s*["']?(?:${names})["']?\s*(?:[,}]|:(?!\s*false\s*[,}]))`);
  const when = ({ source, variables, end }: Hit): boolean =>
    source.itemsIn(end - 1).some((item) => {
      const value = variables.resolve(item);
      return value.startsWith("{") && option.test(value);
    });
  return { ...marker("javascript", new RegExp(String.raw`${DECLARATION}(?:\.\w{1,12})?\(`)), when };
}

/** The runner passes its context as the first parameter, under any name. `reader.skip()` is no skip. */
function isOnTestContext({ source, start, end }: Hit): boolean {
  const receiver = /^[\w$]+(?=\.)/.exec(source.code.slice(start, end))?.[0] ?? "skip";
  if (source.syntax === "go")
    return /^(?:t|tb|b|f)$/.test(receiver) || source.code.includes(`${receiver} *testing.T`);
  const head = functionAround(source, start)?.head ?? "";
  const parameters = /(?:\(([^()]*)\)|([\w$]+))\s*(?:=>)?$/.exec(head.slice(-200));
  const isTakingContext = /^["'`]|^(?:async )?\(?[{\w]/.test(head);
  const isParameter = (parameters?.[1] ?? parameters?.[2] ?? "").split(/[^\w$]+/).includes(receiver);
  return /^(?:t|this|ctx)$/.test(receiver) || (isTakingContext && isParameter);
}

export const skipsTests: Rule = forbidAdding("skips a test", [
  marker(
    "javascript",
    anyOf(
      new RegExp(
        String.raw`${DECLARATION}(?:\s{0,20}\.\w{1,12})?\s{0,20}\??\.(?:skip|skipIf|runIf|todo|fixme)\b`,
      ),
      /(?<![\w$.])(?:x(?:it|test|describe|context|specify)[(.]|(?:it|test|describe)\[[^\]\n]{1,100}\]\(|pending\((?:\)|["']))/,
    ),
  ),
  {
    ...marker("javascript", /(?<![\w$.])(?:[\w$]{1,40}\.(?:skip|todo)|skip)\((?!\d)/),
    when: isOnTestContext,
  },
  hasTestOption("skip|todo"),
  marker(
    "python",
    anyOf(
      /\b(?:mark|pytest|unittest(?:\.case)?)\.(?:skip|importorskip|SkipTest)\w*|\.add_marker\(["']skip/,
      /@skip(?:If|Unless|if)?\b|\.skipTest\b|\braise SkipTest\b|\b__test__ *= *False|\b__unittest_skip__\b/,
    ),
  ),
  {
    within: ["product"],
    pattern:
      /\bpytest\.(?:skip|xfail)\(|\braise [\w.]{0,20}SkipTest\b|\bnew [\w.]{0,40}TestAbortedException\b/,
  },
  { syntax: "python", pattern: /#\s*doctest: *\+SKIP/, view: "raw" },
  { ...marker("go", /\b\w{1,40}\.Skip(?:f|Now)?\b/), when: isOnTestContext },
  marker("go", /\bT\(\)\.Skip|\b[XP](?:It|Describe|Context)\(/),
  marker("rust", /#\[(?:cfg_attr\([^\]\n]{1,100}, ?)?ignore\b/),
  marker(
    "java",
    anyOf(
      /@(?:[\w.]{1,40}\.)?(?:Disabled\w*|Ignore|Enabled(?:If|In|On|For)\w*)\b/,
      /\bassum(?:e(?:True|False|That|NotNull|NoException)|ingThat)\(|\bAssumptions\.abort\(/,
      /\bnew (?:[\w.]{1,40}\.)?(?:SkipException|TestAbortedException|AssumptionViolatedException)\b/,
      /@Test\([^()]{0,100}\benabled *= *false|\bConditionEvaluationResult\.disabled\(/,
    ),
  ),
]);

// Focusing on a new test leaves out the old ones.
const focus = (sign: Sign): Sign => ({ ...sign, within: ["tests"] });

export const focusesTests: Rule = forbidAdding(
  "focuses on some tests, so that the others do not run",
  [
    marker(
      "javascript",
      anyOf(
        new RegExp(String.raw`${DECLARATION}(?:\s{0,20}\.\w{1,12})?\s{0,20}\.only\b`),
        /(?<![\w$.])f(?:it|describe)\(\s*["'`][^\n]{0,200}(?:=>|function)|\.runOnly\(true/,
      ),
    ),
    hasTestOption("only"),
    marker("go", /\bF(?:It|Describe|Context)\(/),
  ].map(focus),
);
