import type { ChatCompletionCreateParamsNonStreaming } from "openai/resources/chat/completions";
import type { Message, ModelRequest } from "../core/model.ts";

type CapName = "max_tokens" | "max_completion_tokens";

/** How a request is phrased. Each field only ever moves one way, which is why adaptation ends. */
export interface Dialect {
  format: "json_schema" | "json_object" | "none";
  /** The names still worth trying for the output cap. The first is used; with none left, no cap is sent. */
  capNames: readonly CapName[];
  capCeiling: number | null;
  systemRole: boolean;
}

/** The part of a request that a server objected to. */
export type Complaint =
  | { about: "format" | "cap-name" | "system-role" | "unknown" }
  | { about: "cap-size"; ceiling: number | null };

export interface StepDown {
  dialect: Dialect;
  /** What the next request does differently. */
  change: string;
}

export type Question = Omit<ModelRequest, "signal">;

export function preferredDialect(isOpenAi: boolean): Dialect {
  return {
    format: "json_schema",
    // OpenAI's reasoning models reject max_tokens; Ollama silently ignores max_completion_tokens.
    capNames: isOpenAi ? ["max_completion_tokens", "max_tokens"] : ["max_tokens", "max_completion_tokens"],
    capCeiling: null,
    systemRole: true,
  };
}

export function phrase(
  model: string,
  question: Question,
  dialect: Dialect,
): ChatCompletionCreateParamsNonStreaming {
  const body: ChatCompletionCreateParamsNonStreaming = {
    model,
    messages: dialect.systemRole ? question.messages : withoutSystemRole(question.messages),
  };
  const [capName] = dialect.capNames;
  if (capName) body[capName] = Math.min(question.maxOutputTokens, dialect.capCeiling ?? Infinity);
  if (dialect.format === "json_object") body.response_format = { type: "json_object" };
  if (dialect.format === "json_schema") {
    body.response_format = {
      type: "json_schema",
      json_schema: { name: "reply", strict: true, schema: question.schema },
    };
  }
  return body;
}

/** Templates that lack a system role tend to insist on alternating turns too, so neighbours are joined. */
function withoutSystemRole(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const { role, content } of messages) {
    const speaker = role === "system" ? "user" : role;
    const last = turns.at(-1);
    if (last?.role === speaker) last.content += `\n\n${content}`;
    else turns.push({ role: speaker, content });
  }
  return turns;
}

/** The next dialect that could answer the complaint, or null when there is none. */
export function stepDown(dialect: Dialect, complaint: Complaint): StepDown | null {
  switch (complaint.about) {
    case "format":
      return simplifyFormat(dialect);
    case "system-role":
      return mergeSystemRole(dialect);
    case "cap-name":
      return renameCap(dialect);
    case "cap-size":
      return lowerCap(dialect, complaint.ceiling);
    case "unknown":
      // The cap goes last, because it bounds what a reply can cost.
      return simplifyFormat(dialect) ?? mergeSystemRole(dialect) ?? renameCap(dialect);
  }
}

function simplifyFormat(dialect: Dialect): StepDown | null {
  if (dialect.format === "none") return null;
  return dialect.format === "json_schema"
    ? { dialect: { ...dialect, format: "json_object" }, change: "asks for JSON without a schema" }
    : { dialect: { ...dialect, format: "none" }, change: "leaves out response_format" };
}

function mergeSystemRole(dialect: Dialect): StepDown | null {
  if (!dialect.systemRole) return null;
  return { dialect: { ...dialect, systemRole: false }, change: "has no system message" };
}

function renameCap(dialect: Dialect): StepDown | null {
  const [rejected, ...capNames] = dialect.capNames;
  if (!rejected) return null;
  const change = capNames[0] ? `uses ${capNames[0]}` : `leaves out ${rejected}`;
  return { dialect: { ...dialect, capNames }, change };
}

function lowerCap(dialect: Dialect, ceiling: number | null): StepDown | null {
  const [capName] = dialect.capNames;
  if (!capName) return null;
  return ceiling !== null && dialect.capCeiling === null
    ? { dialect: { ...dialect, capCeiling: ceiling }, change: `lowers ${capName} to ${ceiling}` }
    : { dialect: { ...dialect, capNames: [] }, change: `leaves out ${capName}` };
}
