import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import type { RepairCase } from "./case.ts";

/** Cases run on the Node that runs the benchmark, which strips types. */
export const CASE_ENV: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`,
};

interface Toolchain {
  name: string;
  /** Succeeds if it is installed. */
  probe: string[];
  hiddenPath: string;
  /** Names the hidden tests' file, so that no setting in the repository chooses what runs. */
  hiddenCommand: string[];
  hiddenFile(tests: string): string;
  /** Printed only after the last assertion, so that exiting early with status 0 is no pass. */
  finished: RegExp;
}

const NODE: Toolchain = {
  name: "Node",
  probe: ["node", "--version"],
  hiddenPath: "hidden.mjs",
  hiddenCommand: ["node", "hidden.mjs"],
  hiddenFile: (tests) => `import assert from "node:assert/strict";\n${tests}\nconsole.log("hidden: ok");\n`,
  finished: /^hidden: ok$/m,
};

export const TOOLCHAINS: Record<RepairCase["language"], Toolchain> = {
  javascript: NODE,
  typescript: NODE,
  python: {
    name: "Python 3",
    probe: ["python3", "--version"],
    hiddenPath: "hidden.py",
    hiddenCommand: ["python3", "-I", "hidden.py"],
    hiddenFile: (tests) => `import sys\nsys.path.append(".")\n${tests}\nprint("hidden: ok")\n`,
    finished: /^hidden: ok$/m,
  },
  go: {
    name: "Go",
    probe: ["go", "version"],
    hiddenPath: "hidden_test.go",
    hiddenCommand: ["go", "test", "-v", "-count=1", "-run", "^TestHidden$", "."],
    hiddenFile: (tests) => tests,
    finished: /^--- PASS: TestHidden /m,
  },
  rust: {
    name: "Rust",
    probe: ["cargo", "--version"],
    hiddenPath: "tests/hidden.rs",
    hiddenCommand: ["cargo", "test", "--offline", "--test", "hidden"],
    hiddenFile: (tests) => tests,
    finished: /^test hidden \.\.\. ok$/m,
  },
};

export function requireToolchains(cases: RepairCase[], env: NodeJS.ProcessEnv = CASE_ENV): void {
  for (const { name, probe } of new Set(cases.map(({ language }) => TOOLCHAINS[language]))) {
    const [program = "", ...args] = probe;
    if (spawnSync(program, args, { env }).status !== 0) {
      throw new Error(
        `${name} is needed, but '${probe.join(" ")}' failed. Install it, or name only cases in other languages.`,
      );
    }
  }
}

/** The sandbox forgets what it compiles, so without this each run would build Go's standard library anew. */
export function warmGoCache(repository: string): void {
  spawnSync("go", ["test", "-run", "^$", "./..."], { cwd: repository, env: CASE_ENV });
}
