import type { Failure } from "../../core/failure.ts";

export interface Tool {
  name: string;
  /** A safe fix that needs no network. The files follow. */
  argv: string[];
  /** What a person starts it with, since it is not on their PATH. */
  via?: string;
  /** Whether a failure is one that this command may fix. */
  owns?: (failure: Failure) => boolean;
  /** A line that shows the tool failing, for what has no reader. Its first group, if any, is a file. */
  line?: RegExp;
  /** What the log must also hold before `line` counts. */
  hint?: RegExp;
  /** Its id as a pre-commit hook. */
  hook?: RegExp;
  /** The files that it takes. */
  files: RegExp;
  /** The file that marks the folder to run it in. */
  config?: RegExp;
  /** Set for a tool that finds its files itself, and cannot run without `config`. */
  wholeProject?: true;
}

const PYTHON = /\.(?:pyi?|ipynb)$/;
const GO = /\.go$/;
const ANY = /./;

/** A file that does not parse is beyond any fixer. */
const UNPARSED = / (?:parse|error|invalid-syntax|SyntaxError): /;

const formatOf = (tool: string) => (failure: Failure) =>
  failure.id.startsWith(`${tool} `) && failure.message.endsWith(" is not formatted");
const lintOf = (tool: string) => (failure: Failure) =>
  failure.id.startsWith(`${tool} `) && !formatOf(tool)(failure) && !UNPARSED.test(failure.id);
const ruleOf = (tool: string, rule: string) => (failure: Failure) =>
  failure.id.startsWith(`${tool} `) && failure.id.includes(` ${rule}`);

function goFormatter(name: string, hint: RegExp): Tool {
  // With `-l` these print bare paths, and with `-d` they all print the same headers.
  const line = /^(?:--- )?([\w./-]+\.go)(?:\.orig(?:\s.*)?)?$/;
  return { name, argv: [name, "-w"], owns: ruleOf("golangci-lint", `${name}:`), line, hint, files: GO };
}

/** Linters come first: a formatter tidies up after their fixes. */
export const TOOLS: Tool[] = [
  {
    name: "eslint",
    argv: ["eslint", "--fix"],
    via: "npx",
    owns: lintOf("eslint"),
    hook: /^eslint$/,
    files: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
    config: /^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/,
  },
  {
    name: "biome",
    argv: ["biome", "check", "--write"],
    via: "npx",
    owns: (failure) => lintOf("biome")(failure) || formatOf("biome")(failure),
    files: ANY,
    config: /^biome\.jsonc?$/,
  },
  {
    name: "ruff check",
    argv: ["ruff", "check", "--fix", "--no-unsafe-fixes", "--no-cache"],
    owns: lintOf("ruff"),
    line: /^Would fix \d+ errors?\b/,
    hook: /^ruff(?:-check)?$/,
    files: PYTHON,
  },
  {
    name: "cargo clippy",
    argv: ["cargo", "clippy", "--fix", "--offline", "--workspace", "--allow-dirty", "--allow-no-vcs"],
    owns: ruleOf("rustc", "clippy::"),
    files: /\.rs$/,
    config: /^Cargo\.toml$/,
    wholeProject: true,
  },
  {
    name: "rubocop",
    argv: ["rubocop", "--autocorrect", "--cache", "false"],
    line: /^([^\s:]+):\d+:\d+: [CWR]: \[Correctable\] /,
    files: ANY,
  },
  {
    name: "isort",
    argv: ["isort"],
    line: /^ERROR: (.+) Imports are incorrectly sorted/,
    hook: /^isort$/,
    files: PYTHON,
  },
  {
    name: "ruff format",
    argv: ["ruff", "format", "--no-cache"],
    owns: formatOf("ruff"),
    hook: /^ruff-format$/,
    files: PYTHON,
  },
  { name: "black", argv: ["black"], owns: formatOf("black"), hook: /^black(?:-jupyter)?$/, files: PYTHON },
  {
    name: "prettier",
    argv: ["prettier", "--write"],
    via: "npx",
    owns: formatOf("prettier"),
    hook: /^prettier$/,
    files: ANY,
  },
  goFormatter("goimports", /\bgoimports -[dl]/),
  goFormatter("gofumpt", /\bgofumpt -[dl]/),
  goFormatter("gofmt", /\bgofmt (?:-[se] )?-[dl]|^--- \S+\.go\.orig/m),
  {
    name: "cargo fmt",
    argv: ["cargo", "fmt", "--all"],
    owns: ({ id }) => id.startsWith("rustfmt "),
    files: /\.rs$/,
    config: /^Cargo\.toml$/,
    wholeProject: true,
  },
  {
    name: "clang-format",
    argv: ["clang-format", "-i"],
    line: /^([^:]+):\d+:\d+: (?:error|warning): code should be clang-formatted/,
    owns: ({ message }) => message.startsWith("code should be clang-formatted"),
    files: ANY,
  },
  { name: "shfmt", argv: ["shfmt", "-w"], line: /^--- (\S+\.(?:sh|bash|bats))\.orig/, files: ANY },
  { name: "terraform fmt", argv: ["terraform", "fmt"], line: /^--- old\/(\S+\.(?:tf|tfvars))$/, files: ANY },
  {
    name: "spotless",
    argv: ["mvn", "--offline", "--batch-mode", "spotless:apply"],
    line: /Run 'mvn spotless:apply' to fix/,
    files: ANY,
    config: /^pom\.xml$/,
    wholeProject: true,
  },
  {
    name: "spotless",
    argv: ["./gradlew", "--offline", "--no-daemon", "spotlessApply"],
    line: /Run '\.\/gradlew \S*spotlessApply' to fix/,
    files: ANY,
    config: /^gradlew$/,
    wholeProject: true,
  },
];
