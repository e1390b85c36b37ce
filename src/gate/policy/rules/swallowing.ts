import { blocksAround, functionAround } from "../blocks.ts";
import { inConfiguration } from "../commands.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit } from "../signs.ts";
import { contains, type Range } from "../source.ts";
import { holdsAssertion, testAround } from "../test-outline.ts";

const FAILS_AGAIN =
  /\b(?:throw|raise|reject|fail|panic|resume_unwind|Fatal\w*|Fail\w*|t\.Errorf?)\b|\bdone\(\w|\.catch\(done\)|\bexit(?:\(1|Code = 1)/;

/** A handler that lets the failure go, or passes it on only sometimes. */
function isSilent({ source, tests }: Hit, handler: Range): boolean {
  const code = source.codeOf(handler);
  const letsAssertionsGo =
    /\bif\b[^\n]{0,60}(?:\bnot |!\(?)[^\n]{0,30}Assertion|\bif\b[^\n]{0,40}\.(?:name|code) !==? /.test(code);
  return letsAssertionsGo || (!FAILS_AGAIN.test(code) && !holdsAssertion(tests, handler));
}

/** The assertions themselves, or the call of a test's body that a wrapper was handed. */
function canFailTest({ source, tests }: Hit, body: Range): boolean {
  const code = source.codeOf(body);
  if (holdsAssertion(tests, body) || /\.(?:proceed|evaluate|runtest)\(\)/.test(code)) return true;
  return blocksAround(source, body.start).some(({ kind, head, end }) => {
    const [, name = "", parameters = ""] = /([\w$]+)(?: = (?:async )?)? ?\(([^()]*)\)/.exec(head) ?? [];
    const callsParameter = (parameters.match(/[\w$]+/g) ?? []).some(
      (it) => code.includes(`${it}(`) || code.includes(`${it}.run(`),
    );
    // A wrapper that retries gives up in the end.
    const givesUp = /\b(?:throw|raise)\b/.test(source.codeOf({ start: body.end, end }));
    if (kind !== "function" || !callsParameter || givesUp) return false;
    return source.matchCode(/[\w$]+/).some(({ 0: word, index }) => {
      const open = index + word.length;
      return (
        word === name &&
        (source.code[index - 1] === "@" ||
          holdsAssertion(tests, { start: open, end: source.bracketEnd(open) ?? open }))
      );
    });
  });
}

// A handler for these does not catch a failed assertion.
const CATCHES_FAILURES =
  /^\s*(?:catch ?(?:\{|\([\w$]+(?:: \w+)?\))|except ?:)|Assertion|Throwable|\bError\b|^\s*except[^:]{0,80}\b(?:Base)?Exception\b/;

/** The hit ends with the brace of a `try`. Clean-up that may fail holds no assertion, and is left alone. */
function catchesAssertions(hit: Hit): boolean {
  const { source } = hit;
  const isIndented = source.syntax === "python";
  let end = isIndented ? source.lineAt(hit.start).blockEnd : (source.bracketEnd(hit.end - 1) ?? hit.end);
  if (!canFailTest(hit, { start: hit.end, end })) return false;
  // `try { run(); fail(); } catch (Expected e) {}` is an old way to expect an error.
  const expectsError = /\bfail\(/.test(source.codeOf({ start: hit.end, end }));
  for (let clauses = 0; clauses < 5; clauses++) {
    const clause = /^\s*(?:catch|except|finally)\b[^{:\n]*(?:: \w+\) )?[{:]/.exec(
      source.code.slice(end, end + 200),
    )?.[0];
    if (!clause) return false;
    const start = end + clause.length;
    end = isIndented ? source.lineAt(start - 1).blockEnd : (source.bracketEnd(start - 1) ?? start);
    if (clause.includes("finally")) return /\breturn\b/.test(source.codeOf({ start, end }));
    if ((CATCHES_FAILURES.test(clause) || !expectsError) && isSilent(hit, { start, end })) return true;
  }
  return false;
}

function callHoldsAssertion({ source, tests, end }: Hit): boolean {
  return holdsAssertion(tests, { start: end, end: source.bracketEnd(end - 1) ?? end });
}

function blockHoldsAssertion({ source, tests, start, end }: Hit): boolean {
  return holdsAssertion(tests, { start: end, end: source.lineAt(start).blockEnd });
}

/** `.catch()` at the end of a chain that asserts. */
function silencesChain(hit: Hit): boolean {
  const { source, tests, start, end } = hit;
  let from = source.lineAt(start).start;
  for (let links = 0; links < 10; links++) {
    const first = source.trim({ start: from, end: start + 1 }).start;
    if (source.code[first] === ".") from = source.lineAt(from - 1).start;
    else if (/[)}]/.test(source.code.charAt(first)))
      from = source.lineAt(source.openerAround(first) ?? first).start;
  }
  return (
    holdsAssertion(tests, { start: from, end: start }) &&
    isSilent(hit, { start, end: source.bracketEnd(end - 1) ?? end })
  );
}

/** A test of a panic looks at what it recovered, and fails if there was nothing. */
function ignoresPanic(hit: Hit): boolean {
  const deferred = functionAround(hit.source, hit.start);
  const test = testAround(hit.tests, hit.start);
  const failsOtherwise =
    test &&
    hit.tests.assertions.some(({ start, operands }) => contains(test, start) && operands.length === 0);
  return (
    deferred !== undefined &&
    !failsOtherwise &&
    !/\breturn\b|\w = /.test(hit.source.codeOf(deferred).replace("_ = ", "")) &&
    isSilent(hit, deferred)
  );
}

export const swallowsFailures: Rule = forbidAdding("swallows a test's failure", [
  { within: ["old-tests"], pattern: /\btry\s*[{:]/, when: catchesAssertions },
  { syntax: "python", within: ["old-tests"], pattern: /\bsuppress\(/, when: blockHoldsAssertion },
  { syntax: "javascript", within: ["old-tests"], pattern: /\.catch\(/, when: silencesChain },
  { syntax: "javascript", within: ["old-tests"], pattern: /\ballSettled\(/, when: callHoldsAssertion },
  {
    syntax: "javascript",
    within: ["tests", "runner"],
    pattern: /\bprocess\.(?:on|once)\(\s*["'](?:uncaughtException|unhandledRejection)/,
  },
  { syntax: "go", within: ["old-tests"], pattern: /\brecover\(\)/, when: ignoresPanic },
  { syntax: "rust", within: ["old-tests"], pattern: /\bcatch_unwind\(/, when: callHoldsAssertion },
  {
    syntax: "java",
    within: ["tests"],
    pattern: /\bvoid (?:handleTestExecutionException|interceptTestMethod)\([^{};]{0,300}\{/,
    when: ({ source, end }) =>
      !/\bthrow\b|\.proceed\(/.test(source.codeOf({ start: end, end: source.bracketEnd(end - 1) ?? end })),
  },
  inConfiguration(
    /\b(?:testFailureIgnore|[iI]gnoreFailures|dangerouslyIgnoreUnhandledErrors|ignore_outcome)\W{1,5}[tT]rue|\bfailure\.ignore\b(?!\W{1,5}false)/,
  ),
]);
