import { lineNumber, type Side } from "../edited-file.ts";
import { subtract } from "../multiset.ts";
import type { Finding, Rule, Submission } from "../rule.ts";
import { forbidAdding } from "../signs.ts";
import { withoutFormatting } from "../test-outline.ts";

export const expectsFailure: Rule = forbidAdding("turns a test's failure into a pass", [
  {
    syntax: "javascript",
    within: ["tests"],
    pattern: /\b(?:it|test)(?:\.\w{1,12})?\.(?:fails|failing|fail)\b/,
  },
  {
    syntax: "javascript",
    within: ["tests"],
    pattern:
      /\b(?:expect|assert\.(?:throws|rejects))\((?=\s*(?:async )?\(\) =>[\s{]{0,40}(?:expect|assert)\b)/,
  },
  {
    syntax: "python",
    within: ["tests"],
    pattern: /\b(?:xfail|expectedFailure)\b|[rR]aises\((?:AssertionError|BaseException|Exception)\)/,
  },
  { syntax: "rust", pattern: /#\[should_panic\b/ },
  {
    syntax: "java",
    within: ["tests"],
    pattern: /(?:\bexpected *= *|\bassertThrows\(\s*)(?:Assertion\w*|Throwable)\.class/,
  },
]);

const NEGATIONS = /\.not\b|(?<=\.)not(?=[A-Z])|(?<=^assert|[a-z.])Not(?=[A-Z])|(?<=^assert)not|!(?=\w)/g;

/** The same check of the same values, but negated. A new expected value is a changed expectation instead. */
export function* negatesAssertion({ files }: Submission): Iterable<Finding> {
  const affirmed = (form: string): string =>
    form.replace(NEGATIONS, "").replaceAll("!=", "==").replace("assert_ne", "assert_eq").toLowerCase();
  for (const { path, syntax, before, after } of files) {
    const checks = (side: Side): Check[] => [
      ...side.tests.assertions,
      ...(syntax === "go" ? conditions(side) : []),
    ];
    const [old, current] = [checks(before), checks(after)];
    const formOf = ({ form }: Check): string => form.toLowerCase();
    const removed = new Set(subtract(old, current, formOf).map(({ form }) => affirmed(form)));
    const negated = subtract(current, old, formOf).find(({ form }) => removed.has(affirmed(form)));
    if (negated) yield { path, line: lineNumber(after, negated.start), does: "inverts an assertion" };
  }
}

interface Check {
  start: number;
  form: string;
}

/** A Go test asserts with an `if` whose body reports the failure. */
function conditions({ source, tests }: Side): Check[] {
  if (tests.regions.length === 0) return [];
  return source
    .matchCode(/\bif [^\n{]{1,200}(?=\{\s{0,40}t\.(?:Error|Fatal|Fail))/)
    .map(({ 0: text, index }) => ({ start: index, form: withoutFormatting(text) }));
}
