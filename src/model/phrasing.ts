import type { Message, Tool } from "../core/model.ts";
import { shortHash } from "../core/text.ts";
import { type CapName, type Dialect, offersTools, type Question } from "./dialect.ts";
import type { Settings } from "./settings.ts";

const LONGEST_CACHE_KEY = 64;

/** What a request carries in a dialect, before either API spells it. */
export interface Phrasing extends Pick<Dialect, "format" | "encryptedReasoning"> {
  model: string;
  messages: Message[];
  tools: Tool[] | null;
  schema: Question["schema"];
  cap: { name: CapName; tokens: number } | null;
  cacheKey: string | null;
}

export function phrase(
  { model, api, isOpenAi }: Pick<Settings, "model" | "api" | "isOpenAi">,
  question: Question,
  dialect: Dialect,
): Phrasing {
  const tools = (offersTools(question, dialect) && question.tools) || null;
  const turns = tools ? question.messages : withoutToolTurns(question.messages);
  const [capName] = dialect.capNames;
  const tokens = Math.min(question.maxOutputTokens, dialect.capCeiling ?? Infinity);
  // Some chat servers reject any parameter that they do not know.
  const key = ((isOpenAi || api === "responses") && question.cacheKey) || null;
  return {
    model,
    messages: dialect.systemRole ? turns : withoutSystemRole(turns),
    tools,
    // A format's grammar would keep the model from calling a tool.
    format: tools ? "none" : dialect.format,
    schema: question.schema,
    cap: capName ? { name: capName, tokens } : null,
    cacheKey: key && key.length > LONGEST_CACHE_KEY ? shortHash(key) : key,
    encryptedReasoning: dialect.encryptedReasoning,
  };
}

/** Without tools, calls and results are told as text, by the user: a model copies the wording of its own turns. */
function withoutToolTurns(messages: Message[]): Message[] {
  if (!messages.some(({ role }) => role === "tool")) return messages;
  const headings = new Map<string, string>();
  return joinUserTurns(
    messages.flatMap((message): Message[] => {
      const { content } = message;
      if (message.role === "tool")
        return [{ role: "user", content: `${headings.get(message.callId) ?? ""}${content}` }];
      if (message.role !== "assistant" || !message.calls?.length) return [message];
      for (const call of message.calls)
        headings.set(call.id, `The result of ${call.name} ${call.arguments}:\n`);
      return content ? [{ role: "assistant", content }] : [];
    }),
  );
}

function withoutSystemRole(messages: Message[]): Message[] {
  return joinUserTurns(messages.map((turn) => (turn.role === "system" ? { ...turn, role: "user" } : turn)));
}

/** Templates that lack a role tend to insist on alternating turns too. */
function joinUserTurns(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (last?.role === "user" && message.role === "user") last.content += `\n\n${message.content}`;
    else turns.push({ ...message });
  }
  return turns;
}
