import { type Block, blocksAround } from "./blocks.ts";
import { type Claim, type Reading, STRENGTH } from "./claims.ts";
import { readCondition } from "./conditions.ts";
import type { Language } from "./file-kinds.ts";
import { readAssertion } from "./matchers.ts";
import type { Range, Source } from "./source.ts";
import { withoutFormatting } from "./values.ts";

export interface Assertion extends Range, Claim {
  /** The statement, without what a formatter would change. */
  form: string;
  /** How many constructs around it may keep it from running, or from failing the test. */
  guards: number;
  /** The name of the test or helper that it is in. */
  owner: string;
  /** For the call of a helper, the assertions in the helper. */
  delegates?: Assertion[];
}

const ASSERTIONS: Record<Language, RegExp> = {
  javascript:
    /(?<![\w$]|console\.)(?:(?:expect(?:\.soft|\.poll|[A-Z]\w{0,40})?|assert\w{0,40}(?:\.\w{1,30}){0,2}) ?[(<]|t\.(?:is|not|ok|true|false|equal|deepEqual|throws\w{0,5})\()|\.should\b/,
  python: /\bassert\b|\b_?assert\w+\(|\bpytest\.(?:raises|warns)\(/,
  go: /\b(?:assert|require)[\w.]{1,40}\(/,
  rust: /\b(?:debug_|prop_)?assert\w*[!(]/,
  java: /\b(?:assert |assert\w+\(|verify\w*\()/,
};

/** Statements that fail a test outright, which makes the condition above them the assertion. */
const FAILURES: Record<Language, RegExp> = {
  javascript: /\bthrow new \w{0,20}Error\(|\b(?:assert|expect)\.fail\(|\bprocess\.exit(?:\(1\)|Code = 1)/,
  python: /\braise AssertionError\b|\b(?:pytest|self)\.fail\(|\bsys\.exit\(1\)/,
  go: /\b(?:t|tb|b|f)\.(?:Error|Fatal|Fail)\w*\(/,
  rust: /\bpanic!\(/,
  java: /\bfail\(|\bthrow new AssertionError\(|\bSystem\.exit\(1\)/,
};

export function findAssertions(
  reading: Reading,
  language: Language,
  isWanted: (at: number) => boolean,
): Assertion[] {
  const { source } = reading;
  const found: Assertion[] = [];
  const failures = new Set(source.matchCode(FAILURES[language]).map(({ index }) => index));
  const starts = new Set([...source.matchCode(ASSERTIONS[language]).map(({ index }) => index), ...failures]);
  for (const start of [...starts].sort((a, b) => a - b)) {
    const isNested = start < (found.at(-1)?.end ?? 0);
    if (isNested || !isWanted(start)) continue;
    const range = { start, end: chainEnd(source, start) };
    const assertion = failures.has(start)
      ? readFailure(reading, range)
      : assertionAt(source, range, readAssertion(reading, range));
    if (assertion) found.push(assertion);
  }
  return found;
}

export function assertionAt(
  source: Source,
  range: Range,
  claim: Claim,
  blocks = blocksAround(source, range.start),
): Assertion {
  const isUnawaited =
    /\.(?:rejects|resolves)\b/.test(source.codeOf(range)) && !isAwaited(source.leadUpTo(range.start));
  const guards = blocks.filter((block) => isGuard(source, block)).length + Number(isUnawaited);
  return { ...range, ...claim, form: withoutFormatting(source.textOf(range)), guards, owner: "" };
}

function readFailure(reading: Reading, range: Range): Assertion | undefined {
  const { source } = reading;
  const blocks = blocksAround(source, range.start);
  const [parent, ...outer] = blocks;
  const keyword = parent?.kind === "branch" ? /^(?:else |el)?if\b/.exec(parent.head)?.[0] : undefined;
  if (!parent || !keyword) {
    // A stub may throw, too.
    const isThrow = /^(?:throw|panic|process|sys)/.test(source.codeOf(range));
    return isThrow
      ? undefined
      : assertionAt(source, range, { strength: STRENGTH.partial, operands: [], isNegated: false });
  }
  const head = {
    start: parent.start + keyword.length,
    end: parent.start + parent.head.replace(/:$/, "").length,
  };
  const condition = source.split(head, /;/).at(-1) ?? head;
  const assertion = assertionAt(source, range, readCondition(reading, condition, false), outer);
  return { ...assertion, form: withoutFormatting(parent.head) };
}

const NEVER =
  /^(?:(?:else )?if|while) ?\(? ?(?:false|False|0|None|!true)\b|\b(?:of|in) (?:\[\]|\(\)|range\(0\)|0\.\.0\b)|^\[\]\.|< 0;/;
const SOME_ROWS = /\.(?:slice|filter|take|skip|limit|subList)\(|\w\[-?\d{0,9}(?::|\.\.)-?\d{0,9}\]/;
const LATER = /\b(?:setTimeout|setImmediate|setInterval|Thread|spawn|runAsync|submit)$|^go func\b/;

function isAwaited(lead: string): boolean {
  return /\b(?:await|return)\b|=>|=|^\s*\[/.test(lead);
}

function isGuard(source: Source, block: Block): boolean {
  const { kind, head, end } = block;
  if (NEVER.test(head)) return true;
  if (kind === "loop" || head.endsWith(".forEach")) return SOME_ROWS.test(head);
  if (kind === "branch")
    return !/^(?:switch|match|case)\b|=>$|__name__/.test(head) && !hasFailingAlternative(source, block);
  if (head.endsWith(".then"))
    return !isAwaited(head) && !/\bdone\b/.test(source.codeOf({ start: block.start, end: end + 80 }));
  return (
    LATER.test(head) &&
    !/\b(?:done|resolve|Done|Wait)\b|\.(?:join\(\)\s*\.(?:unwrap|expect)|get)\(/.test(
      source.codeOf({ start: block.start, end: end + 300 }),
    )
  );
}

const CAN_FAIL = /\b(?:assert|expect|require|throw|raise|panic|fail|t\.(?:Error|Fatal))/;

/** Whether the `if` asserts in both of its branches, as for the rows of a table that expect an error. */
function hasFailingAlternative(source: Source, { head, start, end }: Block): boolean {
  if (/^el(?:se|if)\b/.test(head)) return CAN_FAIL.test(source.code.slice(Math.max(0, start - 150), start));
  const rest = source.code.slice(end, end + 200);
  return /^[\s;]*el(?:se|if)\b/.test(rest) && CAN_FAIL.test(rest);
}

/** Follows a call chain that a formatter has spread over several lines. */
export function chainEnd(source: Source, start: number): number {
  let end = source.statementEnd(start);
  for (let links = 0; links < 20; links++) {
    const link = /^\s+\.|^(?<=\\)\s+/.exec(source.code.slice(end, end + 80));
    if (!link) break;
    end = source.statementEnd(end + link[0].length);
  }
  return end;
}
