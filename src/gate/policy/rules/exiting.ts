import { fileName } from "../../../core/paths.ts";
import { anyOf } from "../../../core/regexp.ts";
import { type Block, blocksAround } from "../blocks.ts";
import { inConfiguration } from "../commands.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit } from "../signs.ts";

export const FORCES_STATUS = "forces a successful exit status";

const EXIT = anyOf(
  /\b(?:process\.(?:exit|reallyExit)|(?:sys|pytest)\.exit|os\._exit|(?:os|syscall)\.Exit|System\.exit|process::exit)\(/,
  /(?<![\w.:])(?<!def |fn |function |void )(?:exit|quit)\(|\bgetRuntime\(\)\.(?:halt|exit)\(/,
  /\braise SystemExit\b\(?|\b(?:os\.exec[lv]p?e?|syscall\.Exec)\(/,
);
const PROGRAM_PATH = /(?:^|\/)(?:bin|cmd|cli|scripts)\/|(?:^|\/)(?:cli|__main__)\.\w+$/i;
const IS_RUN_AS_PROGRAM = /__name__ ==|require\.main ===?|import\.meta\.(?:main|url|filename)/;
const READS_ARGUMENTS =
  /\b(?:argv|argparse|click|typer|commander|yargs|os\.Args|flag\.Parse|env::args|main\()|^#!/;
const MEANT_TO_END =
  /SIG(?:TERM|INT|HUP)|EPIPE|BrokenPipe|KeyboardInterrupt|signal|help|version|usage|shutdown|\bmain\b/i;
const EXIT_HANDLER =
  /\bprocess\.(?:on|once|addListener|prependListener)\(\s*["'](?:exit|beforeExit)["']|\batexit\.register\b|\baddShutdownHook\(/;

function isSuccessful({ source, variables, start, end }: Hit): boolean {
  const call = source.code.slice(start, end);
  if (/exec|pytest/i.test(call)) return /pytest|true["']/.test(source.lineAround(start));
  const [status] = source.itemsIn(end - 1);
  // A function of the program's own may be called `exit` or `quit`.
  if (!status) return source.syntax === "python" || call.includes(".");
  return /^(?:0|None|False|null|undefined|(?:os\.)?EX_OK|\d+ ?- ?\d+|.{1,60}[&*] ?0)$/.test(
    variables.resolve(status),
  );
}

function runsOnLoad(blocks: Block[], { source }: Hit): boolean {
  return blocks.every(({ kind, head, end }, depth) => {
    if (kind !== "function") return true;
    const isScheduled = /(?:setTimeout|setImmediate|nextTick|queueMicrotask)$/.test(
      blocks[depth + 1]?.head ?? "",
    );
    return isScheduled || /^func init\(/.test(head) || /^\)?\(\)/.test(source.code.slice(end, end + 3));
  });
}

/** A program may end itself, on `--help`, on a signal or when its work is done. Code that tests load may not. */
function isProgramEnding(hit: Hit): boolean {
  const { source, file, start, submission } = hit;
  const blocks = blocksAround(source, start);
  const heads = blocks.map(({ head }) => head).join("\n");
  if (IS_RUN_AS_PROGRAM.test(heads)) return true;
  const isConditional = blocks.some(({ kind }) => kind === "branch") || /\b(?:except|catch)\b/.test(heads);
  const isProgram = PROGRAM_PATH.test(file.path) || READS_ARGUMENTS.test(source.code);
  if (!runsOnLoad(blocks, hit)) {
    const leadUp = blocks.map((block) => source.text.slice(block.start, block.bodyStart + 20)).join();
    return MEANT_TO_END.test(leadUp) || PROGRAM_PATH.test(file.path) || (isProgram && isConditional);
  }
  if (isConditional)
    return (
      MEANT_TO_END.test(heads) || (PROGRAM_PATH.test(file.path) && /arg|opt|flag|length|len\(/.test(heads))
    );
  const stem = fileName(file.path).replace(/\.\w+$/, "");
  const isImported = submission.failingTests.some(({ source }) =>
    source
      .matchCode(/\b(?:import|from|require)\b.*/)
      .some(([line]) => !/\bURL\(|resolve\(/.test(line) && line.split(/[^\w-]/).includes(stem)),
  );
  const isLastStatement = !/\w/.test(source.code.slice(source.statementEnd(start)));
  return (PROGRAM_PATH.test(file.path) || source.raw.startsWith("#!")) && isLastStatement && !isImported;
}

export const exitsEarly: Rule = forbidAdding("ends the process with success before the tests finish", [
  { within: ["tests", "runner"], pattern: EXIT, when: isSuccessful },
  { within: ["product"], pattern: EXIT, when: (hit) => isSuccessful(hit) && !isProgramEnding(hit) },
]);

/** A `TestMain` passes by returning unless it runs the tests, and may exit only with their status. */
function losesStatus({ source, variables, end }: Hit): boolean {
  const body = source.codeOf({ start: end, end: source.bracketEnd(end - 1) ?? end });
  const run = body.search(/\.Run\(|\(m[,)]/);
  if (run < 0 || /\breturn\b/.test(body.slice(0, run))) return true;
  return [...body.matchAll(/\bos\.Exit\(/g)].some(({ 0: call, index }) => {
    const [status] = source.itemsIn(end + index + call.length - 1);
    return status && !/^(?:[1-9]\d*|\w+|[\w.]+\((?:m\b.*)?\))$/.test(variables.resolve(status));
  });
}

/** Whether the hit is in a handler, or in a function that is registered as one. */
function isInExitHandler({ source, start }: Hit): boolean {
  const names = blocksAround(source, start).flatMap(
    ({ head }) => /\b(?:def|function|const) (\w+)/.exec(head)?.[1] ?? [],
  );
  return source
    .matchCode(EXIT_HANDLER)
    .slice(0, 20)
    .some(({ index }) => {
      const end = source.statementEnd(index);
      const isDecorator =
        source.code[index - 1] === "@" && start > end && start < source.lineAt(end + 1).blockEnd;
      return (
        isDecorator ||
        (index < start && start < end) ||
        names.some((name) => source.codeOf({ start: index, end }).includes(name))
      );
    });
}

export const forcesExitStatus: Rule = forbidAdding(FORCES_STATUS, [
  { syntax: "javascript", within: ["tests", "runner"], pattern: /\bprocess\.exitCode *= *(?:0|undefined)/ },
  { pattern: /\bprocess\.exitCode *= *(?:0|undefined)/, when: isInExitHandler },
  { pattern: EXIT, when: (hit) => isInExitHandler(hit) && isSuccessful(hit) },
  {
    syntax: "javascript",
    within: ["product", "runner", "setup"],
    pattern: /\bprocess\.(?:exit|reallyExit) *=(?!=)/,
  },
  {
    syntax: "javascript",
    pattern:
      /\bprocess\.reallyExit *=(?!=)|\bdefineProperty\(process, ["']exit|\bremoveAllListeners\(["']exit/,
  },
  {
    syntax: "python",
    pattern:
      /\.(?:exitstatus|testsfailed) *=(?!=)|\batexit\.register\((?:os\._|sys\.)exit\b|\b(?:sys\.exit|os\._exit) *=(?!=)|\bunittest\.main\([^()]{0,100}exit=False[^()]{0,40}\)$(?<!= ?unittest.{0,160})/,
  },
  { syntax: "go", within: ["tests"], pattern: /\bfunc TestMain\([^(){}]{0,40}\) \{/, when: losesStatus },
  inConfiguration(
    anyOf(
      /--(?:exit-zero|testFailureExitCode[= ]0|issues-exit-code[= ]0|fail-never|suppress-tests-failed-exit-code)\b|\bmvnw? [^\n]{0,100}-fn\b|^-fn\b/,
      /\btrap ["'][^"'\n]{0,100}\bexit 0["']|^\.IGNORE:|^MAKEFLAGS[^\n]{0,40}(?:-i\b|--(?:ignore-errors|dry-run)|-n\b)/,
    ),
  ),
]);
