import { applyEdits, type JSONPath, modify, type ParseError, parse } from "jsonc-parser";
import * as toml from "smol-toml";
import { z } from "zod";
import type { Agent } from "../../core/agent.ts";
import { SetupError } from "../../core/setup-error.ts";
import { shellLine } from "../../core/shell-line.ts";
import { FORMATS, HOLD_SECONDS, HOOK_SECONDS } from "./formats.ts";

export interface AgentSetUp {
  agent: Agent;
  /** The words that start Lateral. */
  lateral: [string, ...string[]];
  hold: boolean;
}

export interface SettingsFile {
  path: string;
  text: string;
  status: "created" | "updated" | "unchanged";
}

/** Codex gives a server only a few variables. Without these, it would find neither the hook's history nor the toolchains. */
const FORWARDED = ["XDG_STATE_HOME", "VIRTUAL_ENV", "JAVA_HOME", "GOPATH", "CARGO_HOME", "RUSTUP_HOME"];

const settingsSchema = z
  .object({
    hooks: z.record(z.string(), z.unknown()).optional(),
    mcpServers: z.record(z.string(), z.unknown()).optional(),
  })
  .loose();

/** Adds what the agent's settings lack. An entry for Lateral that is there already stays as the user has it. */
export function planAgentSettings(setUp: AgentSetUp, read: (path: string) => string | null): SettingsFile[] {
  const { hooksFile, serverFiles } = FORMATS[setUp.agent];
  const serverFile = serverFiles.find((path) => read(path) !== null) ?? (serverFiles[0] as string);
  const texts = new Map([[hooksFile, withHooks(hooksFile, read(hooksFile) ?? "", setUp)]]);
  const withServer = serverFile.endsWith(".toml") ? withTomlServer : withJsonServer;
  texts.set(serverFile, withServer(serverFile, texts.get(serverFile) ?? read(serverFile) ?? "", setUp));
  return [...texts].map(([path, text]) => ({
    path,
    text,
    status: read(path) === null ? "created" : read(path) === text ? "unchanged" : "updated",
  }));
}

function withHooks(path: string, text: string, { agent, lateral, hold }: AgentSetUp): string {
  const { header = {}, afterCommand, beforeStop, entry } = FORMATS[agent];
  const settings = settingsIn(path, text);
  const command = shellLine([...lateral, "hook", agent]);
  const wanted = [
    ...afterCommand.map((event) => ({ event, value: entry(command, HOOK_SECONDS, true) })),
    ...(hold ? [{ event: beforeStop, value: entry(`${command} --hold`, HOLD_SECONDS, false) }] : []),
  ];
  const isLaterals = new RegExp(`(?:lateral\\S*|cli\\.js\\S*) hook ${agent}\\b`);
  let result = text;
  for (const [key, value] of Object.entries(header))
    if (!(key in settings)) result = put(result, [key], value);
  for (const { event, value } of wanted) {
    const entries = settings.hooks?.[event] ?? [];
    if (!Array.isArray(entries)) throw unusable(path, `hooks.${event} is not a list`);
    if (!isLaterals.test(JSON.stringify(entries))) result = put(result, ["hooks", event, -1], value);
  }
  return result;
}

function withJsonServer(path: string, text: string, { lateral: [command, ...args] }: AgentSetUp): string {
  if (settingsIn(path, text).mcpServers?.lateral) return text;
  return put(text, ["mcpServers", "lateral"], { command, args: [...args, "mcp"] });
}

function withTomlServer(path: string, text: string, { lateral: [command, ...args] }: AgentSetUp): string {
  const hasServer = (source: string, problem: string): boolean => {
    try {
      return Object.hasOwn(Object(toml.parse(source.replace(/^\uFEFF/, "")).mcp_servers), "lateral");
    } catch (error) {
      throw unusable(path, `${problem} (line ${(error as toml.TomlError).line})`);
    }
  };
  if (hasServer(text, "it is not valid TOML")) return text;
  const table = toml.stringify({
    mcp_servers: { lateral: { command, args: [...args, "mcp"], env_vars: FORWARDED } },
  });
  const added = `${text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n"}${table.trimEnd()}\n`;
  const result = text + added.replaceAll("\n", lineEndOf(text));
  hasServer(result, "mcp_servers is written inline, where no table can be added");
  return result;
}

function settingsIn(path: string, text: string): z.infer<typeof settingsSchema> {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const value: unknown = parse(text.replace(/^\uFEFF/, " "), errors, options);
  if (errors[0])
    throw unusable(path, `it is not valid JSON (line ${text.slice(0, errors[0].offset).split("\n").length})`);
  const parsed = settingsSchema.safeParse(value === undefined ? {} : value);
  if (parsed.success) return parsed.data;
  throw unusable(path, `${parsed.error.issues[0]?.path.join(".") || "its top level"} is not an object`);
}

/** Keeps the file's comments, order and indentation. */
function put(text: string, at: JSONPath, value: unknown): string {
  const [, mark = "", json = ""] = /^(\uFEFF?)(.*)$/s.exec(text.trim() === "" ? "{}\n" : text) ?? [];
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  const insertSpaces = !indent.includes("\t");
  const formattingOptions = { insertSpaces, tabSize: insertSpaces ? indent.length : 4, eol: lineEndOf(json) };
  return mark + applyEdits(json, modify(json, at, value, { formattingOptions }));
}

function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function unusable(path: string, problem: string): SetupError {
  return new SetupError(
    `nothing was written, since ${path} cannot be added to: ${problem}. Correct that, and try again.`,
  );
}
