import { CHARS_PER_TOKEN, type ModelReply } from "../core/model.ts";
import { anyOf } from "../core/regexp.ts";
import type { Complaint } from "./dialect.ts";

export interface HttpFailure {
  status: number;
  text: string;
  retryAfterMs: number | null;
}

export interface Sent {
  model: string;
  /** The output cap that the request carried, if any. */
  cap: number | null;
  hasTools: boolean;
  /** The length of its messages and tools. */
  chars: number;
}

/** A rejection is final only when no dialect is left to try; `otherwise` is the reply for that case. */
export type Diagnosis = ModelReply | { kind: "rejected"; complaint: Complaint; otherwise: ModelReply };

// Compatible servers share few error codes, so their wording is all there is to go by.
const NO_CREDIT =
  /insufficient_quota|credit.balance|insufficient (balance|credits)|billing_hard|spend_limit/i;
const BAD_KEY = /invalid.api.key|incorrect api key|api.key.(not.valid|invalid|expired)|valid api key/i;
const FILTERED = /content.?(filter|policy|management)|usage polic|moderation|\bflagged\b|PROHIBITED_CONTENT/i;
const OVERFLOW = new RegExp(
  anyOf(
    /context.(length|window|size|limit)/,
    /(prompt|input) is too long/,
    /input token count.{0,40}exceeds/,
    /reduce the length/,
    /request too large/,
    /maximum model length/,
  ),
  "i",
);
const UNKNOWN_MODEL = new RegExp(
  anyOf(
    /model.?not.?found/,
    /DeploymentNotFound/,
    /(unknown|invalid|no such|not a valid|not a chat) model/,
    /\bmodel\b.{0,120}(not found|not exist|decommissioned)/,
  ),
  "i",
);
const TOOLS = /\btools?\b|tool.?(call|choice|use)|function.?call/i;
const BAD_CALL = /tool_use_failed|(failed to parse|error parsing) tool call/i;
const ENCRYPTED_REASONING = /encrypted.content/i;
const FORMAT =
  /response.?(format|schema|mime)|text\.format|json.?(schema|object|mode)|structured.output|\bgrammar\b/i;
const CAP = /max.?(completion.?|output.?|new.?)?tokens/i;
const CAP_USED_UP =
  /could not finish|limit (?:was |is )?reached|\b(?:higher|larger|increas\w+)\W+(?:the\W+)?max/i;
const CAP_TOO_LARGE = /too (large|big|high)|at most|less than|exceed|maximum|range|between|[<>]/i;
const STATED_CEILING =
  /(?:at most|or equal to|up to|<=|>|maximum(?: value)?(?: is| of)?|\[1,|1 and) ?`?(\d+)/i;
const STATED_CONTEXT = /context length (?:is|of) (\d+)/i;
const SYSTEM_ROLE =
  /\b(system|developer)\W{1,3}(role|message|prompt|instruction)|\brole\b.{0,80}\bsystem\b|roles must alternate/i;

export function classify(failure: HttpFailure, sent: Sent): Diagnosis {
  const { status, text } = failure;
  const said = quote(failure);
  const isInvalid = status === 400 || status === 422;

  if (status === 401 || (isInvalid && BAD_KEY.test(text))) {
    // Not quoted: servers echo part of the key here, which exact redaction would miss.
    return misconfigured(
      `The model server did not accept the credentials (HTTP ${status}). Check OPENAI_API_KEY.`,
    );
  }
  if (status === 402 || NO_CREDIT.test(text)) {
    return misconfigured(
      `The account behind OPENAI_API_KEY is out of credit. Top it up, or use another key. ${said}`,
    );
  }
  if ((isInvalid || status === 403) && FILTERED.test(text)) {
    return { kind: "refused", detail: `A content filter stopped the request. ${said}`, usage: null };
  }
  if (status === 403) {
    return misconfigured(`Access was denied. Check that OPENAI_API_KEY may use LATERAL_MODEL. ${said}`);
  }
  if (status === 413 || ((isInvalid || status === 429 || status === 500) && OVERFLOW.test(text))) {
    return diagnoseOverflow(failure, sent);
  }
  if (sent.cap !== null && status !== 429 && CAP.test(text) && CAP_USED_UP.test(text)) {
    // Reasoning took the whole cap. The error reports no usage, but the tokens are billed.
    const usage = { inputTokens: Math.ceil(sent.chars / CHARS_PER_TOKEN), outputTokens: sent.cap };
    return { kind: "text", text: "", truncated: true, usage };
  }
  if (BAD_CALL.test(text)) {
    return { kind: "unavailable", detail: `The model wrote a broken tool call. ${said}`, retryAfterMs: 0 };
  }

  const otherwise = diagnoseByStatus(failure, sent);
  const complaint = isInvalid || [404, 500, 501].includes(status) ? namedComplaint(text, sent) : null;
  if (complaint) return { kind: "rejected", complaint, otherwise };
  if (isInvalid && !UNKNOWN_MODEL.test(text)) {
    return { kind: "rejected", complaint: { about: "unknown" }, otherwise };
  }
  return otherwise;
}

export function quote({ status, text }: HttpFailure): string {
  return text ? `HTTP ${status}: ${text}` : `HTTP ${status}.`;
}

/** Some servers count the cap against the context. Where it takes over half, the cap is at fault first. */
function diagnoseOverflow(failure: HttpFailure, { cap }: Sent): Diagnosis {
  const tooLong: ModelReply = {
    kind: "too-long",
    detail: `The request is too long for the model. ${quote(failure)}`,
  };
  const countsCap = CAP.test(failure.text) || /in the (completion|output)|output tokens/i.test(failure.text);
  const ceiling = Math.floor(Number(STATED_CONTEXT.exec(failure.text)?.[1]) / 2);
  return countsCap && cap !== null && ceiling > 0 && cap > ceiling
    ? { kind: "rejected", complaint: { about: "cap-size", ceiling }, otherwise: tooLong }
    : tooLong;
}

function namedComplaint(text: string, { cap, hasTools }: Sent): Complaint | null {
  if (ENCRYPTED_REASONING.test(text)) return { about: "encrypted-reasoning" };
  if (FORMAT.test(text)) return { about: "format" };
  if (cap !== null && CAP.test(text)) {
    if (!CAP_TOO_LARGE.test(text)) return { about: "cap-name" };
    const ceiling = Number(STATED_CEILING.exec(text)?.[1]);
    return { about: "cap-size", ceiling: ceiling > 0 && ceiling < cap ? ceiling : null };
  }
  if (SYSTEM_ROLE.test(text)) return { about: "system-role" };
  return hasTools && TOOLS.test(text) ? { about: "tools" } : null;
}

function diagnoseByStatus(failure: HttpFailure, { model }: Sent): ModelReply {
  const { status, text, retryAfterMs } = failure;
  const said = quote(failure);
  if (status !== 429 && status <= 500 && UNKNOWN_MODEL.test(text)) {
    return misconfigured(
      `The server has no model "${model}". Set LATERAL_MODEL to one that it serves. ${said}`,
    );
  }
  if (status >= 500 || [408, 409, 425, 429].includes(status)) {
    const trouble = status === 429 ? "is limiting requests" : "failed";
    const detail = `The model server ${trouble}. ${said}`;
    return { kind: "unavailable", detail, retryAfterMs, ...(status === 429 && { limited: true }) };
  }
  if (status < 400) {
    return misconfigured(
      `The model server redirects (HTTP ${status}). Set OPENAI_BASE_URL to its final address.`,
    );
  }
  return misconfigured(
    `The request was rejected. Check LATERAL_MODEL ("${model}"), LATERAL_API and OPENAI_BASE_URL, which usually ends in /v1. ${said}`,
  );
}

function misconfigured(detail: string): ModelReply {
  return { kind: "misconfigured", detail };
}
