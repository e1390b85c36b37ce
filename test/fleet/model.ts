import {
  type ModelServer,
  NO_OBJECTION,
  type ScriptedReply,
  type ScriptedRequest,
  startModelServer,
} from "../support/model-server.ts";
import { FAULT, FIX } from "./shop.ts";

/** With the reviewer's share. */
export interface Spend {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /** The most requests that any one persona made. */
  fanOuts: number;
}

export interface FleetModel {
  url: string;
  /** `pull` is written as "owner/repo#1". */
  spendOn(pull: string): Spend;
  hang(hanging: boolean): void;
  close(): Promise<void>;
}

const CHARS_PER_TOKEN = 4;
const STAYS_RED = "Math.ceil(Number(price) * 100) + 7";

/** The title carries the pull request's name into the briefing. */
export const titleOf = (pull: string) => `Add discount codes (${pull})`;

/** The Architect's first patch fails, and every other passes. */
export async function startFleetModel(): Promise<FleetModel> {
  const answers = new Map<string, { persona: string | null; input: number; output: number }[]>();
  let hangs = false;

  /** `persona` is null for the reviewer. */
  function reply({ text, body }: ScriptedRequest, persona: string | null, json: object): ScriptedReply {
    // The server would keep every request of a large fleet.
    server.requests.length = 0;
    server.reviews.length = 0;
    if (hangs) return { hang: true };
    const pull = /Add discount codes \((\S+#\d+)\)/.exec(text)?.[1];
    if (!pull) throw new Error("The request names no pull request.");
    const whole = JSON.stringify(json);
    const content = whole.slice(
      0,
      (body.max_completion_tokens ?? body.max_tokens ?? Infinity) * CHARS_PER_TOKEN,
    );
    const answer = { persona, input: tokensIn(text), output: tokensIn(content) };
    answers.set(pull, [...(answers.get(pull) ?? []), answer]);
    return { content, finishReason: content === whole ? "stop" : "length" };
  }

  function propose(request: ScriptedRequest): ScriptedReply {
    const { text } = request;
    const persona = /# Your way of thinking\s+You are the (\w+)\./.exec(text)?.[1];
    if (!persona) throw new Error("The request names no persona.");
    const replace = persona === "Architect" && !text.includes(STAYS_RED) ? STAYS_RED : FIX;
    return reply(request, persona, {
      read: [],
      grep: [],
      title: replace === FIX ? "Round to the nearest cent" : "Round up",
      diagnosis: "Floats lose a cent.",
      assumption: "Truncation is safe.",
      edits: [{ path: "src/money.js", search: FAULT, replace }],
      questions: [],
    });
  }

  const server: ModelServer = await startModelServer(propose, (request) =>
    reply(request, null, NO_OBJECTION.json),
  );

  return {
    url: server.url,
    spendOn(pull) {
      const own = answers.get(pull) ?? [];
      const turns = [
        ...Map.groupBy(
          own.filter(({ persona }) => persona !== null),
          ({ persona }) => persona,
        ).values(),
      ];
      return {
        requests: own.length,
        inputTokens: own.reduce((sum, { input }) => sum + input, 0),
        outputTokens: own.reduce((sum, { output }) => sum + output, 0),
        fanOuts: Math.max(0, ...turns.map(({ length }) => length)),
      };
    },
    hang(hanging) {
      hangs = hanging;
    },
    close: server.close,
  };
}

/** As the model server reports them in `usage`. */
function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARS_PER_TOKEN);
}
