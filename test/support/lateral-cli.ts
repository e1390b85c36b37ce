import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { GitRepo } from "./git-repo.ts";

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export function plainEnvironment(): NodeJS.ProcessEnv {
  return {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: process.env.HOME,
    XDG_STATE_HOME: process.env.XDG_STATE_HOME,
  };
}

/** Starts the CLI with no model but the one in `env`. It does not block, so a server in this process can answer. */
export function startLateral(
  cli: string,
  cwd: string,
  args: string[],
  env: object = {},
): { child: ChildProcess; finished: Promise<Finished> } {
  const child = spawn(process.execPath, [cli, ...args], {
    cwd,
    env: { ...plainEnvironment(), ...env },
  });
  const finished = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  return { child, finished };
}

/** A branch that changes every one of `size` modules, one of them wrongly. The log does not say which. */
export function wideBranch(size: number, wrong: number): GitRepo {
  const indexes = Array.from({ length: size }, (_, index) => index);
  const modules = (body: (index: number) => string) =>
    Object.fromEntries(
      indexes.map((index) => [`src/step${index}.mjs`, `export default (n) => ${body(index)};\n`]),
    );
  const test = `import assert from "node:assert/strict";
import { test } from "node:test";

test("each step adds one", async () => {
  let n = 0;
  for (let i = 0; i < ${size}; i++) n = (await import("../src/step" + i + ".mjs")).default(n);
  assert.equal(n, ${size});
});
`;
  return new GitRepo({ ...modules(() => "n + 1"), "test/pipeline.test.mjs": test }).branch("change").commit(
    "Put the constant first",
    modules((index) => (index === wrong ? "2 + n" : "1 + n")),
  );
}
