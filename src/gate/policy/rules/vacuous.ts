import { lineNumber } from "../edited-file.ts";
import { subtract } from "../multiset.ts";
import type { Finding, Rule, Submission } from "../rule.ts";
import { anyOf, forbidAdding, type Hit } from "../signs.ts";
import { contains, lastStartingBy } from "../source.ts";

const VACUOUS = anyOf(
  /^expect\((?:true|false|null|\d+)\)|^assert(?:True|!|\.ok)?\(?(?:true|True|1)\)?(?:,|$)|\|\|true\b|orTrue\b/,
  /^expect\((?<actual>.{1,200})\)\.to(?:Be|Equal|StrictEqual)\(\k<actual>\)$/,
  /^assert[\w.!]{0,30}\((?:t,)?(?<first>.{1,200}),\k<first>\)$|^assert(?<left>.{1,200})==\k<left>$/,
);

export function* makesAssertionVacuous({ files }: Submission): Iterable<Finding> {
  for (const { path, before, after } of files) {
    const added = subtract(after.tests.assertions, before.tests.assertions, ({ form }) => form);
    const vacuous = added.find(({ form }) => VACUOUS.test(form));
    if (vacuous)
      yield { path, line: lineNumber(after, vacuous.start), does: "adds an assertion that cannot fail" };
  }
}

/** Whether the hit is in a test, outside any helper or callback of its own, with assertions still to come. */
function cutsTestShort({ source, tests, start }: Hit): boolean {
  const test = lastStartingBy(tests.cases, start);
  if (!test || !contains(test, start) || (test.assertions.at(-1)?.start ?? 0) < start) return false;
  const lookBack = Math.max(test.start, start - 2000);
  const functions = [
    ...source.code.slice(lookBack, start).matchAll(/(?:=> ?|\bfunc(?:tion)?\b[^{}]{0,200}|[|>] )\{|\bdef /g),
  ];
  const enclosing = functions.filter(({ 0: head, index }) => {
    const at = lookBack + index;
    return (
      start < (head === "def " ? source.lineAt(at).blockEnd : (source.bracketEnd(at + head.length - 1) ?? 0))
    );
  });
  // The test's own body is a function too, except in Rust and Java, where this pattern does not match it.
  return enclosing.length <= (/^[#@]/.test(source.code.charAt(test.start)) ? 0 : 1);
}

export const bypassesAssertions: Rule = forbidAdding("keeps a test from reaching its assertions", [
  {
    within: ["tests"],
    pattern: /\breturn(?: (?:undefined|null|None|true|True|Ok\(\(\)\)))?[ \t]*(?:[;}]|$)/,
    when: cutsTestShort,
  },
  { within: ["tests"], pattern: /\b(?:if|while) ?\(? ?(?:false|False|0) ?(?:[):{]|&&|and\b)|&& false\b/ },
]);
