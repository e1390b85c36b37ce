import type { ModelRequest } from "../core/model.ts";
import type { Settings } from "./settings.ts";

export type CapName = "max_tokens" | "max_completion_tokens" | "max_output_tokens";

/** How a request is phrased. Each field only ever moves one way, which is why adaptation ends. */
export interface Dialect {
  tools: boolean;
  /** For requests that go without tools. */
  format: "json_schema" | "json_object" | "none";
  /** The names still worth trying for the output cap. The first is used; with none left, no cap is sent. */
  capNames: readonly CapName[];
  capCeiling: number | null;
  /** OpenAI always takes a cap, and without one a reply can cost a third of a round's budget. */
  needsCap: boolean;
  systemRole: boolean;
  encryptedReasoning: boolean;
}

/** The part of a request that a server objected to. */
export type Complaint =
  | { about: "tools" | "format" | "cap-name" | "system-role" | "encrypted-reasoning" | "unknown" }
  | { about: "cap-size"; ceiling: number | null };

export interface StepDown {
  dialect: Dialect;
  /** What the next request does differently. */
  change: string;
}

export type Question = Omit<ModelRequest, "signal">;

export function preferredDialect({ api, isOpenAi }: Pick<Settings, "api" | "isOpenAi">): Dialect {
  // OpenAI's reasoning models reject max_tokens; Ollama silently ignores max_completion_tokens.
  const chatCaps: CapName[] = isOpenAi
    ? ["max_completion_tokens", "max_tokens"]
    : ["max_tokens", "max_completion_tokens"];
  return {
    tools: true,
    format: "json_schema",
    capNames: api === "chat" ? chatCaps : ["max_output_tokens"],
    capCeiling: null,
    needsCap: isOpenAi,
    systemRole: true,
    encryptedReasoning: api === "responses",
  };
}

export function offersTools(question: Question, dialect: Dialect): boolean {
  return dialect.tools && Boolean(question.tools?.length);
}

/** The next dialect that could answer the complaint, or null when there is none. */
export function stepDown(question: Question, dialect: Dialect, complaint: Complaint): StepDown | null {
  // A request carries tools or a format, and can be at fault only for the one that it carried.
  const simplify = offersTools(question, dialect) ? dropTools : simplifyFormat;
  switch (complaint.about) {
    case "tools":
    case "format":
      return simplify(dialect);
    case "encrypted-reasoning":
      return dropEncryptedReasoning(dialect);
    case "system-role":
      return mergeSystemRole(dialect);
    case "cap-name":
      return renameCap(dialect);
    case "cap-size":
      return lowerCap(dialect, complaint.ceiling);
    case "unknown":
      // The cap goes last, because it bounds what a reply can cost.
      return (
        simplify(dialect) ?? mergeSystemRole(dialect) ?? dropEncryptedReasoning(dialect) ?? renameCap(dialect)
      );
  }
}

function dropTools(dialect: Dialect): StepDown {
  return { dialect: { ...dialect, tools: false }, change: "asks for JSON in place of tool calls" };
}

function dropEncryptedReasoning(dialect: Dialect): StepDown | null {
  if (!dialect.encryptedReasoning) return null;
  return {
    dialect: { ...dialect, encryptedReasoning: false },
    change: "does not ask for encrypted reasoning",
  };
}

function simplifyFormat(dialect: Dialect): StepDown | null {
  if (dialect.format === "none") return null;
  return dialect.format === "json_schema"
    ? { dialect: { ...dialect, format: "json_object" }, change: "asks for JSON without a schema" }
    : { dialect: { ...dialect, format: "none" }, change: "leaves out the response format" };
}

function mergeSystemRole(dialect: Dialect): StepDown | null {
  if (!dialect.systemRole) return null;
  return { dialect: { ...dialect, systemRole: false }, change: "has no system message" };
}

function renameCap(dialect: Dialect): StepDown | null {
  const [rejected, ...capNames] = dialect.capNames;
  if (!rejected || (dialect.needsCap && capNames.length === 0)) return null;
  const change = capNames[0] ? `uses ${capNames[0]}` : `leaves out ${rejected}`;
  return { dialect: { ...dialect, capNames }, change };
}

function lowerCap(dialect: Dialect, ceiling: number | null): StepDown | null {
  const [capName] = dialect.capNames;
  if (!capName) return null;
  if (ceiling !== null && dialect.capCeiling === null)
    return { dialect: { ...dialect, capCeiling: ceiling }, change: `lowers ${capName} to ${ceiling}` };
  return dialect.needsCap ? null : { dialect: { ...dialect, capNames: [] }, change: `leaves out ${capName}` };
}
