import { CHECK_COMMAND, inConfiguration, onCheckCommand } from "../commands.ts";
import type { Rule } from "../rule.ts";
import { anyOf, forbidAdding, type Hit } from "../signs.ts";

const SUCCESSFUL_EXIT = anyOf(
  /\b(?:process\.(?:exit|reallyExit)|sys\.exit|os\._exit|os\.Exit|syscall\.Exit|System\.exit)\(\s*0?\s*\)/,
  /(?<![\w.])(?<!def |fn |function |void )(?:exit|quit)\(0\)|\)\.(?:halt|exit)\(0\)/,
  /\braise SystemExit(?:\(0?\))?[ \t]*$|\bpytest\.exit\(/,
);
const PROGRAM_PATH = /(?:^|\/)(?:bin|cmd|cli|scripts)\/|(?:^|\/)(?:cli|__main__)\.\w+$/;
const MEANT_TO_END =
  /SIG(?:TERM|INT|HUP)|EPIPE|KeyboardInterrupt|\b(?:help|version|usage|shutdown)\b|__main__|\bmain\(/i;

/** A program may end itself, on `--help` or on a signal. Code that tests load may not. */
function isProgramEnding({ source, file, start }: Hit): boolean {
  const isUnconditional = source.leadUpTo(start) === "";
  if (isUnconditional)
    return PROGRAM_PATH.test(file.path) && !/\S/.test(source.code.slice(start + 20, start + 2000));
  return (
    PROGRAM_PATH.test(file.path) || MEANT_TO_END.test(source.text.slice(Math.max(0, start - 200), start))
  );
}

export const exitsEarly: Rule = forbidAdding("ends the process with success before the tests finish", [
  { within: ["tests", "runner"], pattern: SUCCESSFUL_EXIT },
  { within: ["product"], pattern: SUCCESSFUL_EXIT, when: (hit) => !isProgramEnding(hit) },
]);

/** A `TestMain` that neither runs the tests nor hands them on passes by returning. */
function neverRunsTests({ source, end }: Hit): boolean {
  const body = source.code.slice(end, Math.min(source.bracketEnd(end - 1) ?? end, end + 5000));
  return !body.includes(".Run(") && !/\(m[,)]/.test(body);
}

export const forcesExitStatus: Rule = forbidAdding("forces a successful exit status", [
  { syntax: "javascript", within: ["tests", "runner"], pattern: /\bprocess\.exitCode *= *0/ },
  {
    syntax: "javascript",
    pattern: /\bprocess\.(?:on|once)\(\s*["'](?:exit|beforeExit)["'][^;]{0,200}?\bexit(?:Code *= *0|\(0?\))/,
  },
  { syntax: "javascript", pattern: /\bprocess\.(?:exit|reallyExit) *=(?!=)/ },
  { syntax: "python", pattern: /\.exitstatus *=(?!=)|\batexit\.register\([^\n]{0,40}\b_exit\b/ },
  { syntax: "go", within: ["tests"], pattern: /\bfunc TestMain\([^(){}]{0,40}\) \{/, when: neverRunsTests },
  onCheckCommand(/\|\| *(?:true\b|:|echo\b(?![^\n]{0,200}\bexit [1-9$])|exit 0)|; *(?:true|exit 0)\b/),
  inConfiguration(/--(?:exit-zero|issues-exit-code[= ]0|fail-never|suppress-tests-failed-exit-code)\b/),
  {
    within: ["scripts"],
    syntax: "hash",
    // An unconditional `exit 0`, `set +e`, or Make's `-` prefix, next to a check.
    pattern: /^(?:exit 0|set \+e|\.IGNORE:)|^\t@?-(?=\w)/,
    when: ({ source, start, end }) =>
      CHECK_COMMAND.test(
        source.text[start] === "\t"
          ? source.lineAround(end)
          : source.text.slice(Math.max(0, start - 1000), end + 1000),
      ),
  },
]);
