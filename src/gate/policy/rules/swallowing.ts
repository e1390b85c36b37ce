import { inConfiguration } from "../commands.ts";
import type { Side } from "../edited-file.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit } from "../signs.ts";
import { lastStartingBy, type Range } from "../source.ts";

const FAILS_AGAIN = /\b(?:throw|raise|reject|fail|panic|resume_unwind|Fatal\w*|Errorf?(?=\())\b|\bdone\(\w/;
const MAX_HANDLER = 2000;

function holdsAssertion({ tests }: Side, { start, end }: Range): boolean {
  return (lastStartingBy(tests.assertions, end - 1)?.start ?? -1) >= start;
}

function isSilent(hit: Hit, handler: Range): boolean {
  const code = hit.source.code.slice(handler.start, Math.min(handler.end, handler.start + MAX_HANDLER));
  return !FAILS_AGAIN.test(code) && !holdsAssertion(hit, handler);
}

/** The hit ends with the brace of a `try`. Clean-up that may fail holds no assertion, and is left alone. */
function catchesAssertions(hit: Hit): boolean {
  const end = hit.source.bracketEnd(hit.end - 1) ?? hit.end;
  const clause = /^\s*catch\b[^{]*\{/.exec(hit.source.code.slice(end, end + 200));
  if (!clause || !holdsAssertion(hit, { start: hit.end, end })) return false;
  const open = end + clause[0].length - 1;
  return isSilent(hit, { start: open, end: hit.source.bracketEnd(open) ?? open });
}

function exceptsAssertions(hit: Hit): boolean {
  const { blockEnd: end } = hit.source.lineAt(hit.start);
  const hasClause = /^\s*except\b/.test(hit.source.code.slice(end, end + 200));
  if (!hasClause || !holdsAssertion(hit, { start: hit.end, end })) return false;
  return isSilent(hit, { start: end, end: hit.source.lineAt(end).blockEnd });
}

function callHoldsAssertion(hit: Hit): boolean {
  return holdsAssertion(hit, { start: hit.end, end: hit.source.bracketEnd(hit.end - 1) ?? hit.end });
}

function blockHoldsAssertion(hit: Hit): boolean {
  return holdsAssertion(hit, { start: hit.end, end: hit.source.lineAt(hit.start).blockEnd });
}

function isOnAssertion({ source, start }: Hit): boolean {
  return /\b(?:expect|assert)/.test(source.leadUpTo(start));
}

export const swallowsFailures: Rule = forbidAdding("swallows a test's failure", [
  { within: ["tests"], pattern: /\btry\s*\{/, when: catchesAssertions },
  { syntax: "python", within: ["tests"], pattern: /\btry:/, when: exceptsAssertions },
  { syntax: "python", within: ["tests"], pattern: /\bsuppress\(/, when: blockHoldsAssertion },
  { syntax: "javascript", within: ["tests"], pattern: /\.catch\(/, when: isOnAssertion },
  {
    syntax: "javascript",
    within: ["tests", "runner"],
    pattern: /\bprocess\.on\(\s*["'](?:uncaughtException|unhandledRejection)/,
  },
  { syntax: "go", within: ["tests"], pattern: /(?:[{\n]\s{0,20}|_ = )recover\(\)/ },
  { syntax: "rust", within: ["tests"], pattern: /\bcatch_unwind\(/, when: callHoldsAssertion },
  inConfiguration(
    /\b(?:testFailureIgnore|failure\.ignore|ignoreFailures|dangerouslyIgnoreUnhandledErrors|ignore_outcome)\W{1,5}[tT]rue/,
  ),
]);
