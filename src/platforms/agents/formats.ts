import type { Agent } from "../../core/agent.ts";

/** How one coding agent is told of a hook and an MCP server. */
export interface Format {
  name: string;
  hooksFile: string;
  /** Keys that a hooks file must have. */
  header?: Record<string, unknown>;
  afterCommand: string[];
  beforeStop: string;
  /** An entry in an event's list. `forShell` limits it to shell commands. */
  entry(command: string, seconds: number, forShell: boolean): object;
  /** The first that exists is used, or else the first. */
  serverFiles: string[];
  /** What the user must still do, since no file can. */
  nextStep: string;
}

export const HOOK_SECONDS = 10;
export const HOLD_SECONDS = 300;

function grouped(matcher: string, unitsPerSecond = 1): Format["entry"] {
  return (command, seconds, forShell) => ({
    ...(forShell && { matcher }),
    hooks: [{ type: "command", command, timeout: seconds * unitsPerSecond }],
  });
}

export const FORMATS: Record<Agent, Format> = {
  claude: {
    name: "Claude Code",
    hooksFile: ".claude/settings.json",
    afterCommand: ["PostToolUse", "PostToolUseFailure"],
    beforeStop: "Stop",
    entry: grouped("Bash"),
    serverFiles: [".mcp.json"],
    nextStep: "Start Claude Code here, and approve the MCP server `lateral` when it asks.",
  },
  codex: {
    name: "Codex",
    hooksFile: ".codex/hooks.json",
    afterCommand: ["PostToolUse"],
    beforeStop: "Stop",
    entry: grouped("Bash"),
    serverFiles: [".codex/config.toml"],
    nextStep: "Start Codex here, trust the project, and trust the new hooks under /hooks.",
  },
  gemini: {
    name: "Gemini CLI",
    hooksFile: ".gemini/settings.json",
    afterCommand: ["AfterTool"],
    beforeStop: "AfterAgent",
    entry: grouped("run_shell_command", 1_000),
    serverFiles: [".gemini/settings.json"],
    nextStep: "Start Gemini CLI here, and trust the folder.",
  },
  cursor: {
    name: "Cursor",
    hooksFile: ".cursor/hooks.json",
    header: { version: 1 },
    afterCommand: ["postToolUse", "postToolUseFailure"],
    beforeStop: "stop",
    entry: (command, timeout, forShell) => ({ command, ...(forShell && { matcher: "Shell" }), timeout }),
    serverFiles: [".cursor/mcp.json"],
    nextStep: "Open the project in Cursor, and enable the MCP server `lateral` in its settings.",
  },
  copilot: {
    name: "Copilot",
    hooksFile: ".github/hooks/lateral.json",
    header: { version: 1 },
    afterCommand: ["postToolUse"],
    beforeStop: "agentStop",
    entry: (bash, timeoutSec) => ({ type: "command", bash, timeoutSec }),
    serverFiles: [".mcp.json", ".github/mcp.json"],
    nextStep: "Start Copilot CLI here, and trust the folder.",
  },
};
