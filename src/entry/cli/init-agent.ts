import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { AGENTS } from "../../core/agent.ts";
import { SetupError } from "../../core/setup-error.ts";
import { messageOf, oneLine, splitList } from "../../core/text.ts";
import { FORMATS } from "../../platforms/agents/formats.ts";
import { type AgentSetUp, planAgentSettings, type SettingsFile } from "../../platforms/agents/settings.ts";
import { realPathOf } from "../../workspace/files.ts";
import type { Result } from "./command.ts";
import { EXIT } from "./exit.ts";
import { findRoot } from "./workflow-files.ts";

/** Registers the hook and the MCP server with each agent in a list. It writes nothing unless all files are usable. */
export async function initAgents(list: string, hold: boolean): Promise<Result> {
  const names = splitList(list.toLowerCase());
  const wrong = names.length === 0 ? "" : names.find((name) => !Object.hasOwn(FORMATS, name));
  if (wrong !== undefined)
    throw new SetupError(`'${oneLine(wrong, 40)}' is not an agent. Choose from ${AGENTS.join(", ")}.`);
  const agents = AGENTS.filter((agent) => names.includes(agent));
  const [root, lateral] = [await findRoot(process.cwd()), howToStart()];

  const files = new Map<string, SettingsFile>();
  const read = (path: string): string | null =>
    files.get(path)?.text ?? onFile(path, "read", () => textAt(join(root, path)));
  for (const agent of agents) {
    for (const file of planAgentSettings({ agent, lateral, hold }, read))
      if (!files.has(file.path)) files.set(file.path, file);
  }
  for (const { path, text, status } of files.values()) {
    if (status === "unchanged") continue;
    onFile(path, "written", () => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    });
  }

  const written = [...files.values()].map(({ path, status }) => ({ path, status }));
  const isNew = written.some(({ status }) => status !== "unchanged");
  const notes =
    isNew && lateral.length > 1
      ? [
          "`lateral` is not on the PATH, so the settings name it by a path of this machine. To share them, install it globally and put `lateral` there.",
        ]
      : [];
  const nextSteps = isNew ? agents.map((agent) => FORMATS[agent].nextStep) : [];
  return {
    exitCode: EXIT.ok,
    json: { files: written, notes, nextSteps },
    view: () =>
      [...written.map(({ path, status }) => `${status.padEnd(9)}  ${path}`), ...notes, ...nextSteps].join(
        "\n",
      ),
  };
}

/** What npm puts on the PATH for one command is gone when the agent starts. */
function howToStart(): AgentSetUp["lateral"] {
  const lasting = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.includes("node_modules"));
  const isInstalled = lasting.some((folder) => existsSync(join(folder, "lateral")));
  return isInstalled ? ["lateral"] : ["node", realPathOf(process.argv[1] ?? "") ?? "lateral"];
}

function textAt(path: string): string | null {
  const bytes = existsSync(path) ? readFileSync(path) : null;
  if (bytes && !isUtf8(bytes)) throw new Error("it is not UTF-8");
  return bytes?.toString() ?? null;
}

function onFile<T>(path: string, verb: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    throw new SetupError(`${path} cannot be ${verb} (${cause}). Check its type, encoding and permissions.`);
  }
}
