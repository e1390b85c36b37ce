import type { Failure } from "../core/failure.ts";
import { unique } from "../core/text.ts";

/** A longer list would cost nearly a whole run, and one failure that is still there is enough. */
const MOST_TESTS = 10;
const NPM_TEST = /^(?:npm|pnpm|yarn) (?:run )?test\b/;

const anyTitle = (tests: string[], separator: string): string =>
  tests.map((test) => RegExp.escape(test.split(separator).at(-1) ?? test)).join("|");

/** Adds options for a JavaScript runner that the command starts itself, or through the `test` script. */
function withOptions(words: string[], runner: string, options: string[]): string[] | null {
  if (words.some((word) => word.endsWith(runner))) return [...words, ...options];
  const separator = words[0] === "npm" && !words.includes("--") ? ["--"] : [];
  return NPM_TEST.test(words.join(" ")) ? [...words, ...separator, ...options] : null;
}

/** By the first word of a failure's id. */
const NARROWERS: Record<string, (words: string[], tests: string[]) => string[] | null> = {
  pytest(words, tests) {
    const names = tests.flatMap((test) => /::(\w+)(?:\[.*)?$/s.exec(test)?.[1] ?? []);
    return ["env", `PYTEST_ADDOPTS=-k '${unique(names).join(" or ")}'`, ...words];
  },
  "go-test"([program, action, ...rest], tests) {
    const names = tests.flatMap((test) => / (\w+)/.exec(test)?.[1] ?? []);
    return program === "go" && action === "test"
      ? [program, action, `-run=^(${names.join("|")})$`, ...rest]
      : null;
  },
  "cargo-test"(words, tests) {
    const names = tests.flatMap((test) => / ([\w:]+)$/.exec(test)?.[1] ?? []);
    const isDirect = words[0] === "cargo" && words.includes("test");
    return isDirect ? [...words, ...(words.includes("--") ? [] : ["--"]), ...names] : null;
  },
  "node:test"(words, tests) {
    const option = `--test-name-pattern=${anyTitle(tests, " > ")}`;
    const at = words.indexOf("--test");
    return at === -1 ? withOptions(words, "--test", [option]) : words.toSpliced(at + 1, 0, option);
  },
  jest: (words, tests) => withOptions(words, "jest", [`--testNamePattern=${anyTitle(tests, " › ")}`]),
  vitest: (words, tests) => withOptions(words, "vitest", [`--testNamePattern=${anyTitle(tests, " > ")}`]),
  mocha: (words, tests) => withOptions(words, "mocha", [`--grep=${anyTitle(tests, "\n")}`]),
};

/** The command, narrowed to some of the failing tests; null where its runner cannot be told which. */
export function narrowed(command: string[], failures: Failure[]): string[] | null {
  const [first] = failures;
  const tool = first?.id.split(" ")[0] ?? "";
  const tests = failures.flatMap(({ id, test }) => (id.startsWith(`${tool} `) ? (test ?? []) : []));
  // The workflow step gives its command to a shell, which a line of plain words does not need.
  const script = command[0] === "bash" && command.at(-2) === "-c" ? (command.at(-1) ?? "").trim() : "";
  const words = /^[\w.-]+(?: [\w@./:=-]+)*$/.test(script) ? script.split(" ") : command;
  return tests.length > 0 && Object.hasOwn(NARROWERS, tool)
    ? (NARROWERS[tool]?.(words, tests.slice(0, MOST_TESTS)) ?? null)
    : null;
}
