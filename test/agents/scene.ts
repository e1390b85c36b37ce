import { join } from "node:path";
import { kept, SUM, SUM_TEST } from "../cli/local.ts";
import { type Files, GitRepo } from "../support/git-repo.ts";

export const CHECK = "node --test --test-isolation=none";
export const wrongSum = (attempt: number): Files => ({
  "sum.mjs": SUM.replace("a + b", `a * b * ${attempt}`),
});
export const RED = `✖ adds (1.2ms)
ℹ tests 2
ℹ pass 1
ℹ fail 1

✖ failing tests:

test at sum.test.mjs:5:1
✖ adds (1.2ms)
  AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
`;
export const GREEN = "✔ adds (1.2ms)\nℹ tests 2\nℹ pass 2\nℹ fail 0\n";

/** A project whose test fails from its first commit, so that no experiment can mend it, and a state folder of its own. */
export function stuckProject(files: Files = {}) {
  const repo = kept(new GitRepo({ ...wrongSum(1), "sum.test.mjs": SUM_TEST, ...files }));
  return { repo, env: { XDG_STATE_HOME: join(repo.outside, "state") } };
}

/** What Claude Code sends after a command. */
export function eventOf(
  cwd: string,
  output: string,
  { command = CHECK, session = "one", failed = output !== GREEN } = {},
) {
  const result = failed
    ? { hook_event_name: "PostToolUseFailure", error: `Exit code 1\n${output}` }
    : { hook_event_name: "PostToolUse", tool_response: { stdout: output, stderr: "" } };
  return JSON.stringify({ session_id: session, cwd, tool_name: "Bash", tool_input: { command }, ...result });
}
