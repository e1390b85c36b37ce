import { Argument, type Command } from "commander";
import { AGENTS } from "../../core/agent.ts";
import { declareMachineOptions, machineOptions } from "./local-options.ts";

const HOOK_HELP = `
It reads one hook event on standard input, and prints that agent's reply, or nothing. It always exits with 0.
Set LATERAL_DEBUG=1 to see why it was silent about an event. \`lateral init --agent NAME\` registers it.

It keeps the last 30 runs of the last 30 conversations under ~/.local/state/lateral (or $XDG_STATE_HOME), with up to
2 MB of each attempt's uncommitted files. It is silent outside a git checkout, and when over 2,000 files are
uncommitted. Untracked logs, caches and build output do not count as a change.`;

const MCP_HELP = `
Tools: triage, round, hand_in, gate, poll, cancel and apply. A call waits for up to 45 seconds, and then returns an
id to poll. Four jobs may be open at once, and they end with the server.

With no model, a round hands each persona to a subagent of the host. With OPENAI_API_KEY, or OPENAI_BASE_URL and
LATERAL_MODEL, in the server's environment, Lateral runs the personas and the reviewer itself.`;

/** These two speak a protocol on standard output, so they print no result and take no --json. */
export function declareAgentCommands(add: (name: string) => Command): void {
  declareMachineOptions(add("mcp"))
    .summary("serve triage, rounds and the gate to a coding agent")
    .description("Runs an MCP server on standard input and output.")
    .addHelpText("after", MCP_HELP)
    .action(async (_, command: Command) => (await import("../mcp/server.ts")).serve(machineOptions(command)));
  // `main.ts` runs the hook without loading any of this.
  add("hook")
    .summary("follow a coding agent's test, build and lint commands")
    .description("Tells a coding agent, once, when its attempts have reached a dead end.")
    .addArgument(new Argument("<AGENT>").choices(AGENTS))
    .option("--hold", "on a stop event, hold the agent back once if its green is not honest")
    .addHelpText("after", HOOK_HELP);
}
