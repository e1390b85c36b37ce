import { type ParseEntry, parse } from "shell-quote";
import { fileName, isTestPath } from "../../core/paths.ts";
import { shellLine } from "../../core/shell-line.ts";

/** The test, build and lint commands in a shell line. */
export interface Checks {
  /** Those commands alone, with what sets up their environment. It can be run again. */
  command: string;
  /** Where each `cd` before them leads, in order. */
  folders: string[];
  /** False when a pipe or a later command takes the place of their exit status. */
  ownsStatus: boolean;
  /** What a pipe leaves of their output. `part` may lack its end. */
  shown: "all" | "end" | "part";
  /** The files that their output is written to. */
  logs: string[];
}

interface Simple {
  words: string[];
  /** The operator after it. */
  joint: string;
  /** The files that it is redirected to. */
  targets: string[];
}

const MOST_LINE_CHARS = 100_000;
const TOOL =
  /^(?:py\.?test|unittest|doctest|nose2|tox|nox|mypy|pyright|ty|ruff|flake8|pylint|black|isort|pre-commit|jest|vitest|mocha|ava|tape?|jasmine|karma|tsc|tsgo|vue-tsc|eslint|biome|oxlint|stylelint|prettier|webpack|rollup|g?make|ninja|ctest|cmake|mvnw?|gradlew?|sbt|javac|gcc|g\+\+|clang(?:\+\+|-tidy)?|rustc|rustfmt|gofmt|gotestsum|ginkgo|golangci-lint|staticcheck|rspec|rubocop|rake|phpunit|pest|phpstan|psalm|xcodebuild|msbuild|swiftlint|shellcheck|bats|prove)$/;
/** Programs that run whatever they are given. */
const LAUNCHER =
  /^(?:np[mx]|pnp[mx]|yarn|bunx?|deno|node|tsx|ts-node|nx|turbo|lerna|ng|next|vite|playwright|cypress|c8|nyc|py(?:thon[\d.]*)?|uvx?|poetry|pipenv|pdm|hatch|pixi|conda|coverage|go|cargo|dotnet|swift|zig|mix|dart|flutter|ruby|bundle|rails|php|composer|bazel(?:isk)?|buck2|meson|cabal|stack|dune|lein|just|task|mise|docker|docker-compose|podman|(?:ba|z)?sh)$/;
const WRAPPER = /^(?:env|time|g?timeout|nice|exec|stdbuf|xvfb-run|cross-env|do|then|if|!|\{)$/;
const CHECKING =
  /(?:^|[^a-z])(?:(?:run|unit|doc|next?)?tests?|nextest|specs?|e2e|build|compile|lint|(?:type|format)?checks?|verify|vet|clippy|analy[sz]e|ci)(?:$|[^a-z])/i;
const NOT_CHECKING =
  /^(?:install|i|add|remove|uninstall|update|upgrade|get|pip|view|info|show|ls|list|why|logs|init|new|clean|help)$/;
const ASSIGNMENT = /^\w+=/;
const SETS_UP = /^(?:export|source|\.)$/;

/** Null when the line runs no check, or runs it on other files than the working tree's. */
export function checksIn(line: string): Checks | null {
  if (line.length > MOST_LINE_CHARS) return null;
  const all = simpleCommands(line);
  const [first, last] = [all.findIndex(isCheck), all.findLastIndex(isCheck)];
  if (first === -1 || all.slice(first).some(swapsFiles)) return null;
  const before = all.slice(0, first);
  const kept = all.slice(0, last + 1).filter((one, at) => {
    const [program = ""] = one.words;
    return isCheck(one) || SETS_UP.test(program) || (program === "cd" && at > first);
  });
  const isPiped = (at: number): boolean =>
    at > last && all.slice(last, at).every(({ joint }) => /^\|&?$/.test(joint));
  const filters = all.filter((_, at) => isPiped(at)).map(({ words }) => words);
  const cutters = filters.flatMap(([program = ""]) => (/^(?:tee|cat)$/.test(program) ? [] : program));
  return {
    shown: cutters.length === 0 ? "all" : cutters.every((program) => program === "tail") ? "end" : "part",
    logs: [
      ...all.filter((one, at) => isCheck(one) || isPiped(at)).flatMap(({ targets }) => targets),
      ...filters.flatMap(([program, ...files]) => (program === "tee" ? files : [])),
    ],
    command: kept.map(({ words }) => spelt(words)).join(" && "),
    folders: before.flatMap(({ words: [program, to] }) => (program === "cd" && to ? [to] : [])),
    ownsStatus: all.slice(first, -1).every(({ joint }) => joint === "&&") && all.at(-1)?.joint !== "&",
  };
}

/** A line as a program and its arguments, which are given to a shell only if they need one. */
export function argvOf(line: string): string[] {
  const words = /[$`\n~]/.test(line) ? [] : parse(line);
  const isPlain =
    words.every((word) => typeof word === "string") &&
    words.length > 0 &&
    !ASSIGNMENT.test(words[0] as string);
  return isPlain ? words : ["bash", "-o", "pipefail", "-c", line];
}

function simpleCommands(line: string): Simple[] {
  const flat = line
    .replace(/<<-? ?(["']?)(\w+)\1([^\n]{0,500})\n[\s\S]*?(?:\n[ \t]*\2(?=\n|$)|$)/g, "$3")
    .replace(/^([^"'#\n]*)(?<!\S)#.*/gm, "$1")
    .replace(/\\\n| \d(?=>)/g, " ")
    .replace(/(?<=[&|])\n/g, " ")
    .replaceAll("\n", " ; ");
  const all: Simple[] = [{ words: [], joint: "", targets: [] }];
  let isTarget = false;
  for (const token of parse(flat, (name) => `$${name}`)) {
    const [current, word] = [all.at(-1) as Simple, wordOf(token)];
    const operator = typeof token === "object" && "op" in token ? token.op : "";
    if (word !== null) (isTarget ? current.targets : current.words).push(word);
    isTarget = word === null && /[<>]/.test(operator);
    if (word !== null || isTarget || /^[()]?$/.test(operator)) continue;
    current.joint = operator;
    all.push({ words: [], joint: "", targets: [] });
  }
  return all.flatMap((simple) => {
    const { words, joint } = simple;
    const [program = "", flag = "", script] = words;
    if (!/^(?:ba|z)?sh$/.test(fileName(program)) || !/^-\w*c$/.test(flag) || !script)
      return words.length > 0 ? [simple] : [];
    return simpleCommands(script).map((inner) => ({ ...inner, joint: inner.joint || joint }));
  });
}

function wordOf(token: ParseEntry): string | null {
  return typeof token === "string" ? token : "pattern" in token ? token.pattern : null;
}

function unwrapped(words: string[]): string[] {
  const isPreamble = (word: string): boolean =>
    WRAPPER.test(word) || /^(?:\w+=|-|\d[\d.]*[smh]?$)/.test(word);
  const at = words.findIndex((word) => !isPreamble(word));
  return at === -1 ? [] : words.slice(at);
}

function isCheck({ words }: Simple): boolean {
  const [path = "", ...rest] = unwrapped(words);
  const program = fileName(path).replace(/\.(?:exe|cmd|bat)$/, "");
  if (rest.some((word) => /^--(?:help|version|watch|collect-only|listTests)$/.test(word))) return false;
  if (TOOL.test(program)) return !/^(?:clean|help)$/.test(rest.join(" "));
  if (!LAUNCHER.test(program)) return path.includes("/") && (isCheckWord(path) || path.includes(".ci/"));
  if (program === "npm" && /^(?:t|ci)$/.test(rest[0] ?? "")) return rest[0] === "t";
  const telling = rest.find((word) => NOT_CHECKING.test(word) || isCheckWord(word));
  return telling !== undefined && !NOT_CHECKING.test(telling);
}

/** Code that is given inline, as to `node -e`, may mention anything. */
function isCheckWord(word: string): boolean {
  const name = fileName(word);
  return !/[\s(]/.test(word) && (TOOL.test(name) || CHECKING.test(name) || isTestPath(word));
}

function swapsFiles({ words: [program, action = ""] }: Simple): boolean {
  return program === "git" && /^(?:stash|checkout|switch|restore|reset|bisect)$/.test(action);
}

/** One spelling for one check. Variables and patterns stay unquoted, so that they are expanded again. */
function spelt(words: string[]): string {
  const rest = unwrapped(words);
  const settings = words.slice(0, words.length - rest.length).filter((word) => ASSIGNMENT.test(word));
  const quoted = (text: string): string => (/^[\w=./*$~-]+$/.test(text) ? text : shellLine([text]));
  return [...settings.map((word) => word.replace(/(?<==).+/s, quoted)), ...rest.map(quoted)]
    .join(" ")
    .replace(/^(npm|pnpm|yarn) (?:run test|t)(?= |$)/, "$1 test");
}
