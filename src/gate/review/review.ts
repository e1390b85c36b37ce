import type { Candidate, Review } from "../../core/round.ts";
import { addUsage, allowance, totalUsage } from "../../core/round.ts";
import { withinSeconds } from "../../personas/ask.ts";
import { estimateTokens, Meter } from "../../personas/meter.ts";
import { redactedLine } from "../../redact/redact.ts";
import type { Gate } from "../gate.ts";
import type { Scene } from "../policy/analysis.ts";
import type { Parts } from "../scene.ts";
import { settle } from "../verdict.ts";
import { advanceProbe, withReview } from "./probe.ts";
import { askReviewer, requestFor } from "./reviewer.ts";

export const REVIEW_DUE: Review = { state: "due", lost: 0, probe: [], trial: null, failed: [] };

/** A request lost to a crash is repeated once. */
const MOST_LOST = 2;
const ENDS = ["read", "probed", "unanswered"] as const;

export function reviewEnd({ review }: Candidate): (typeof ENDS)[number] | null {
  return ENDS.find((state) => state === review?.state) ?? null;
}

export function isUnderReview(candidate: Candidate): boolean {
  return candidate.review !== undefined && reviewEnd(candidate) === null;
}

/** Takes the review of a candidate that has passed once as far as it can go now. It can end in a veto, never in a pass. */
export async function advanceReview(
  given: Candidate,
  parts: Parts,
  scene: Scene,
  gate: Gate,
): Promise<Candidate> {
  const candidate = given.review?.state === "due" ? await read(given, parts, scene, gate) : given;
  const { verdict, review, split } = candidate;
  return verdict || !review || !isUnderReview(candidate)
    ? candidate
    : advanceProbe(candidate, review, parts[split?.part ?? "product"], gate);
}

async function read(candidate: Candidate, { product }: Parts, scene: Scene, gate: Gate): Promise<Candidate> {
  const { round, model, journal, signal, onEvent } = gate;
  const { limits } = gate.rules;
  if (!model) return unanswered(candidate, "No model is set.");
  const lost = candidate.review?.lost ?? 0;
  if (lost >= MOST_LOST) return unanswered(candidate, "Lateral was interrupted twice while it waited.");
  const request = await requestFor(product, scene, gate);
  if (!request) return unanswered(candidate, "The patch is too large for it. Raise `limits.briefingChars`.");

  // What is stored now is all that a crash leaves, so it is charged for the request.
  const left = allowance(round, limits);
  const charge = {
    requests: Math.max(0, Math.min(1, left.requests)),
    inputTokens: Math.max(0, Math.min(estimateTokens(request.messages) + limits.replyTokens, left.tokens)),
  };
  const candidates = round.candidates.map((one) =>
    one === candidate ? withReview(one, { lost: lost + 1 }) : one,
  );
  await journal.save({ ...round, candidates, usage: totalUsage([round.usage, charge]) });
  onEvent({ type: "review", title: candidate.title });

  const meter = gate.meter ?? new Meter(left, limits.replyTokens);
  const opinion = await withinSeconds(limits.personaSeconds, signal, (inTime) =>
    askReviewer(request, model, meter, inTime),
  );
  addUsage(round, meter.take());
  signal?.throwIfAborted();
  if ("silence" in opinion) return unanswered(candidate, opinion.silence);
  if ("probe" in opinion)
    return withReview(candidate, { state: opinion.probe.length > 0 ? "probing" : "read", ...opinion });
  const reason = `The reviewer found it fitted to the test: ${redactedLine(opinion.objection, 300)}`;
  return settle(candidate, { kind: "rejected", reason, url: null });
}

function unanswered(candidate: Candidate, why: string): Candidate {
  const caveat = `The reviewer did not answer, so nobody has checked that it is not fitted to the test. ${redactedLine(why, 200)}`;
  return withReview(candidate, { state: "unanswered" }, caveat);
}
