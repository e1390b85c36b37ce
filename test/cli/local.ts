import { onTestFinished } from "vitest";
import { COMPILE_CACHE } from "../support/bundles.ts";
import { type Files, GitRepo } from "../support/git-repo.ts";
import { startLateral } from "../support/lateral-cli.ts";
import { useBundle } from "./bundle.ts";
import { callLateral } from "./call.ts";

export const TEST = ["--", "node", "--test", "--test-isolation=none"];
export const SUM = "export const sum = (a, b) => a + b;\n";
export const SUM_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "./sum.mjs";

test("adds", () => {
  assert.equal(sum(2, 3), 5);
});
test("adds nothing", () => {
  assert.equal(sum(0, 0), 0);
});
`;

export function kept(repo: GitRepo): GitRepo {
  onTestFinished(() => repo.remove());
  return repo;
}

/** A branch that adds a feature and breaks `sum` on the way. */
export function brokenBranch(base: Files = {}): GitRepo {
  return kept(new GitRepo({ "sum.mjs": SUM, "sum.test.mjs": SUM_TEST, ...base }))
    .branch("change")
    .commit("Add twice", {
      "sum.mjs": SUM.replace("+", "-"),
      "twice.mjs": "export const twice = (a) => 2 * a;\n",
    });
}

/** `start` runs the real bundle, and the others run its source in this process. */
export function useLateral() {
  const { cli } = useBundle();
  return {
    start: (cwd: string, args: string[], env?: object) =>
      startLateral(cli, cwd, args, { ...COMPILE_CACHE, ...env }),
    call: callLateral,
    async json(repo: GitRepo, [command, ...args]: string[], env?: object) {
      const { code, stdout, stderr } = await callLateral(repo.root, [command, "--json", ...args], env);
      if (stdout === "") throw new Error(stderr);
      return { code, ...JSON.parse(stdout) };
    },
  };
}
