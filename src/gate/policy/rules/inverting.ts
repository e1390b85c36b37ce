import type { Rule } from "../rule.ts";
import { anyOf, forbidAdding, type Hit, type Sign } from "../signs.ts";
import { hasTestOption, marker } from "./skipping.ts";

/** Expecting an error from code that is itself an assertion expects that assertion to fail. */
function wrapsAssertion({ source, start, end }: Hit): boolean {
  const isBlock = source.syntax === "python" && /\bwith\b/.test(source.leadUpTo(start));
  const wrapped = isBlock
    ? { start: source.lineAt(start).end, end: source.lineAt(start).blockEnd }
    : (source.itemsIn(end - 1)[source.syntax === "java" ? 1 : 0] ?? { start, end: start });
  return /(?<![\w$])(?:expect\(|assert(?:\b|[A-Z_]))/.test(source.codeOf(wrapped));
}

function wrapper(syntax: Sign["syntax"], pattern: RegExp): Sign {
  return { syntax, within: ["old-tests"], pattern, when: wrapsAssertion };
}

export const expectsFailure: Rule = forbidAdding("turns a test's failure into a pass", [
  marker("javascript", /\b(?:it|test|describe)(?:\.\w{1,12})?\.(?:fails|failing|fail|expectFailure)\b/),
  hasTestOption("fails|expectFailure"),
  marker("python", anyOf(/\b(?:mark|pytest)\.xfail\b|\bexpectedFailure\b/, /\.add_marker\(["']xfail/)),
  marker("rust", /#\[(?:cfg_attr\([^\]\n]{1,100}, ?)?should_panic\b/),
  marker(
    "java",
    /@Test\([^()]{0,80}\bexpected(?:Exceptions)? *= *(?:Assertion\w*|Throwable|Error|Exception)\b|@ExpectedToFail\b/,
  ),
  wrapper("javascript", /\b(?:expect|assert\.(?:throws|rejects))\(/),
  wrapper("python", /[rR]aises(?:Regex)?\(/),
  wrapper("java", /\bassertThrows\w{0,10}\(/),
]);
