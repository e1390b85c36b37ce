import { anyOf } from "../../../core/regexp.ts";
import { blocksAround } from "../blocks.ts";
import { isChanged } from "../edited-file.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit, markedTest, type Sign } from "../signs.ts";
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

/** Whether the test itself raises the error that it expects from the code under test. */
function suppliesError(hit: Hit): boolean {
  const { source, start } = hit;
  if (source.syntax === "rust") return source.codeOf(markedTest(hit) ?? hit).includes("#[should_panic");
  const [inner, outer] = blocksAround(source, start);
  return source.syntax === "python"
    ? /^with [\w.]{0,20}[rR]aises\w{0,5}\([^()]*\)(?: as \w+)?:$/.test(inner?.head ?? "")
    : inner?.kind === "function" && /\b(?:expect|throws|rejects|assertThrows)$/.test(outer?.head ?? "");
}

/** Whether a Rust result that had to be a success now has a value to fall back on. */
function replacesUnwrap(hit: Hit): boolean {
  const { file, source, start } = hit;
  if (!isChanged(hit, start)) return false;
  const result = source.leadUpTo(start).trim();
  const wasRequired = ["?", ".unwrap()", ".expect("].some((way) =>
    file.before.source.text.includes(result + way),
  );
  // A default for an environment variable is set-up.
  return result !== "" && wasRequired && !/\bvar\(/.test(result);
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
  { within: ["old-tests"], pattern: /(?<![\w$.])(?:raise |throw |panic!)/, when: suppliesError },
  {
    syntax: "rust",
    within: ["old-tests"],
    pattern: /\.unwrap_or(?:_default|_else)?\((?![^;]{0,80}panic!)/,
    when: replacesUnwrap,
  },
  wrapper("javascript", /\b(?:expect|assert\.(?:throws|rejects))\(/),
  wrapper("python", /[rR]aises(?:Regex)?\(/),
  wrapper("java", /\bassertThrows\w{0,10}\(/),
]);
