import { setTimeout as sleep } from "node:timers/promises";
import type { Model, ModelReply, ModelRequest, TokenUsage } from "../core/model.ts";
import { estimateTokens, type Meter } from "./meter.ts";

const OUTAGE_RETRIES = 1;
/** Personas share one key, and each time that it has room, only some of them get through. */
const LIMIT_RETRIES = 10;
const DEFAULT_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 60_000;

export type Answer = Exclude<ModelReply, { kind: "adapted" }>;

/** Gets one answer, repeating the request while the server's dialect is being learnt, and after an outage or a rate limit. */
export async function ask(
  model: Model,
  meter: Meter,
  question: Omit<ModelRequest, "maxOutputTokens" | "signal">,
  signal: AbortSignal,
): Promise<Answer> {
  const inputTokens = estimateTokens([
    ...question.messages,
    { content: JSON.stringify(question.tools) ?? "" },
  ]);
  for (let outages = 0, limits = 0; ; ) {
    if (signal.aborted) return { kind: "unavailable", detail: "It ran out of time.", retryAfterMs: null };
    const reservation = meter.reserve(inputTokens);
    if (!reservation) return { kind: "over-budget", detail: "The round's budget ran out." };
    const { maxOutputTokens } = reservation;
    const reply = await model.complete({ ...question, maxOutputTokens, signal });
    const isLimited = reply.kind === "unavailable" && reply.limited;
    if (isLimited || reply.kind === "over-budget") reservation.cancel();
    else reservation.settle(usageOf(reply, inputTokens, signal.aborted));
    if (reply.kind === "adapted" || (reply.kind === "unavailable" && signal.aborted)) continue;
    if (reply.kind !== "unavailable") return reply;
    const pause = reply.retryAfterMs ?? DEFAULT_PAUSE_MS * 2 ** limits;
    const isLast = isLimited ? limits++ === LIMIT_RETRIES : outages++ === OUTAGE_RETRIES;
    if (isLast || pause > LONGEST_PAUSE_MS) return reply;
    // Those that were turned away together must not come back together.
    await sleep(pause * (1 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
  }
}

/** A request that was rejected costs nothing. One that was abandoned has probably been read, and billed. */
export function usageOf(reply: ModelReply, inputTokens: number, abandoned: boolean): TokenUsage {
  if (reply.kind === "text")
    return reply.usage ?? { inputTokens, outputTokens: estimateTokens([{ ...reply, content: reply.text }]) };
  if (reply.kind === "refused") return reply.usage ?? { inputTokens, outputTokens: 0 };
  return { inputTokens: abandoned ? inputTokens : 0, outputTokens: 0 };
}

/** Gives the work a signal that fires when its time is up, or when `stop` does. */
export function withinSeconds<T>(
  seconds: number,
  stop: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // A timeout that only `any` refers to may be collected before it fires.
  const outOfTime = new AbortController();
  const timer = setTimeout(() => outOfTime.abort(), seconds * 1_000);
  return work(AbortSignal.any([outOfTime.signal, ...(stop ? [stop] : [])])).finally(() =>
    clearTimeout(timer),
  );
}
