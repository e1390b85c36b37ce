import type { FileChange } from "../core/change.ts";
import type { Message, ModelRequest } from "../core/model.ts";
import type { Shell } from "../core/ports.ts";
import type { NewCandidate } from "../core/task.ts";
import { clip } from "../core/text.ts";
import { type Answer, usageOf } from "./ask.ts";
import type { Draft } from "./draft.ts";
import { estimateTokens } from "./meter.ts";
import { parseReply, REPLY_JSON_SCHEMA } from "./reply.ts";
import { type Call, callsInReply, readCall, toolsFor } from "./tools.ts";
import { CLOSING_STEPS, type Turn } from "./turn.ts";
import { useTool } from "./use-tool.ts";

const MOST_CALLS = 12;
/** A model that cannot be read, or cannot submit, so many times in a row will not learn to. */
const MOST_BLUNDERS = 2;
/** A broken reply is shown back only in part, as it is often a runaway. */
const ECHO_CHARS = 1_500;
const SUBMIT_NOW =
  "You are at your limit. Make your last edits, take out any debugging, and submit what you have now.";

export type Thought =
  | { outcome: "proposed"; candidate: NewCandidate; questions: string[] }
  | { outcome: "no-fix"; detail: string; questions: string[] }
  | { outcome: "unusable" | "refused" | "over-budget"; detail: string }
  | { outcome: "unanswered"; detail: string; transient: boolean };

export interface Agent {
  /** The conversation, which the loop adds to. It never rewrites what was sent, so that it stays cached. */
  messages: Message[];
  draft: Draft;
  turn: Turn;
  shell: Shell | undefined;
  /** The most that the results of one step may hold. */
  resultChars: number;
  ask(question: Pick<ModelRequest, "messages" | "tools" | "schema">): Promise<Answer>;
  /** Why these changes are not worth a run; null if they are. */
  objectTo(changes: FileChange[]): Promise<string | null>;
  onCall(call: Call): void;
}

/** Asks, does what the model calls for, and asks again. Null when the conversation outgrows the model's context. */
export async function work(agent: Agent): Promise<Thought | null> {
  const { messages, draft, turn, shell } = agent;
  for (let blunders = 0; ; ) {
    const inputTokens = estimateTokens(messages);
    const left = turn.stepsLeft(inputTokens);
    if (left === 0) return cutShort(turn);
    const last = messages.at(-1);
    if (last && left <= CLOSING_STEPS) last.content += `\n\n${SUBMIT_NOW}`;

    // Some servers ignore tools without a word, and only a request without them is held to the JSON reply.
    const mayLackTools = blunders > 0 && !messages.some(({ role }) => role === "tool");
    const tools = mayLackTools ? undefined : toolsFor(shell !== undefined);
    turn.used.requests += 1;
    const answer = await agent.ask({ messages: [...messages], tools, schema: REPLY_JSON_SCHEMA });
    if (answer.kind === "too-long") return null;
    if (answer.kind === "over-budget" || answer.kind === "refused")
      return { outcome: answer.kind, detail: answer.detail };
    // A model that has answered before is not down, but slow.
    if (answer.kind !== "text" && turn.ended.aborted && turn.used.tokens > 0) return cutShort(turn);
    if (answer.kind !== "text")
      return { outcome: "unanswered", detail: answer.detail, transient: answer.kind === "unavailable" };
    const usage = usageOf(answer, inputTokens, false);
    turn.used.tokens += usage.inputTokens + usage.outputTokens;

    const { text, calls: given = [], echo } = answer;
    const calls = given.length > 0 ? given.map(readCall) : callsInText(answer, messages);
    const isRead = calls.some(({ tool }) => tool !== "unreadable");
    messages.push(
      isRead || given.length > 0
        ? { role: "assistant", content: text, calls: given, echo }
        : { role: "assistant", content: clip(text, ECHO_CHARS) || "(nothing)" },
    );

    const maxChars = Math.floor(agent.resultChars / Math.min(calls.length, MOST_CALLS));
    const results: string[] = [];
    let [problem, isBlunder]: [string | undefined, boolean] = [undefined, !isRead];
    for (const [at, call] of calls.entries()) {
      agent.onCall(call);
      if (call.tool === "submit") {
        problem ??= (await agent.objectTo(draft.changes)) ?? undefined;
        if (problem === undefined) return submitted(call, draft.changes);
        results.push(`Nothing was submitted: ${problem}. Put that right, and submit again.`);
        isBlunder = true;
        continue;
      }
      const isExcess = at >= MOST_CALLS && call.tool !== "edit";
      const allowed = isExcess
        ? { tool: "unreadable" as const, problem: "there are too many calls at once" }
        : call;
      const result = await useTool(allowed, { draft, shell, maxChars, stop: turn.closing });
      problem ??= result.problem;
      results.push(result.text);
    }
    for (const [at, { id }] of given.entries())
      messages.push({ role: "tool", callId: id, content: results[at] ?? "" });
    if (given.length === 0) messages.push({ role: "user", content: results.join("\n\n") });

    blunders = isBlunder ? blunders + 1 : 0;
    if (blunders === MOST_BLUNDERS)
      return { outcome: "unusable", detail: `Its reply could not be used: ${problem}.` };
  }
}

function callsInText({ text, truncated }: Extract<Answer, { kind: "text" }>, messages: Message[]): Call[] {
  const parsed = parseReply(text);
  const wasShown = (heading: string): boolean =>
    messages.some(({ content }) => content.includes(`### ${heading}`));
  if (parsed.ok) return callsInReply(parsed.reply, wasShown);
  const problem = truncated
    ? "it was cut off at the length limit"
    : `it calls no tool, and ${parsed.problem}`;
  return [{ tool: "unreadable", problem }];
}

function cutShort({ limit }: Turn): Thought {
  return { outcome: "over-budget", detail: `It reached ${limit}, and submitted nothing.` };
}

export function submitted(
  call: Omit<Extract<Call, { tool: "submit" }>, "tool">,
  changes: FileChange[],
): Thought {
  const { title, diagnosis, assumption, questions } = call;
  return changes.length === 0
    ? { outcome: "no-fix", detail: diagnosis || title, questions }
    : {
        outcome: "proposed",
        candidate: { title, diagnosis, assumption, changes, dropsChange: false },
        questions,
      };
}
