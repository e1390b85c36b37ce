import { capitalised } from "../src/core/text.ts";
import { version } from "../src/entry/version.ts";
import { builtInPersonas } from "../src/library/built-in-personas.ts";
import { FORMATS, HOOK_SECONDS } from "../src/platforms/agents/formats.ts";

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills it in.
const CLI = "${CLAUDE_PLUGIN_ROOT}/dist/cli.js";
const DESCRIPTION =
  "Notices when the agent keeps hitting the same failure, and finds a verified way round it.";

/** The generated files of the Claude Code plugin, by their paths in the repository. */
export function pluginFiles(): Record<string, string> {
  const { afterCommand, entry } = FORMATS.claude;
  const hook = entry(`node "${CLI}" hook claude`, HOOK_SECONDS, true);
  const owner = { name: "Lateral" };
  const json = {
    ".claude-plugin/plugin.json": {
      name: "lateral",
      version,
      description: DESCRIPTION,
      author: owner,
      license: "MIT",
      // In a .mcp.json, it would also be offered to whoever works on Lateral itself.
      mcpServers: { lateral: { command: "node", args: [CLI, "mcp"] } },
    },
    ".claude-plugin/marketplace.json": {
      name: "lateral",
      description: DESCRIPTION,
      owner,
      plugins: [{ name: "lateral", source: "./", description: DESCRIPTION }],
    },
    "hooks/hooks.json": { hooks: Object.fromEntries(afterCommand.map((event) => [event, [hook]])) },
  };
  return Object.fromEntries([
    ...Object.entries(json).map(([path, value]) => [path, `${JSON.stringify(value, null, 2)}\n`]),
    ...builtInPersonas().map(({ name, summary, prompt }) => [
      `agents/${name}.md`,
      subagent(name, summary, prompt),
    ]),
  ]);
}

function subagent(name: string, summary: string, prompt: string): string {
  const description = `Lateral's ${capitalised(name)}. ${summary} Use it for the ${name} assignment of a Lateral round.`;
  return `---
# Made from personas/${name}.md by \`npm run bundle\`.
name: ${name}
description: ${JSON.stringify(description)}
---
${prompt}

Your assignment names a briefing and a copy of the project. Read the briefing first, work only in that copy, and end by
calling Lateral's \`hand_in\` tool.
`;
}
