import { causeOf, DISK_FULL } from "../../generic/cause.ts";
import type { FoundFailure } from "../reader.ts";

const TRANSFER =
  /Could not (?:transfer|GET|HEAD|PUT|download|get resource)|[Tt]ransfer failed|Failed to (?:transfer|deploy)/;
const REFUSED = /(?:status(?: code)?:?|[Rr]eturn code is:) 40[13]\b|\bUnauthorized\b|Not authorized/;
const UNREACHABLE =
  /(?:status(?: code)?:?|[Rr]eturn code is:) (?:408|429|50[0234])\b|Premature end of|failed to respond|Remote host (?:terminated|closed)|Unknown ?[Hh]ost|Name or service not known|Connection refused/;

/** The kind of a build tool's error. Only a failed transfer can be bad luck: a plugin may quote any exception. */
export function kindOfBuildError(text: string): NonNullable<FoundFailure["kind"]> {
  if (DISK_FULL.test(text)) return "unknown";
  if (!TRANSFER.test(text)) return "code";
  if (REFUSED.test(text)) return "config";
  if (/\/\/(?:localhost|127\.0\.0\.1)\b/.test(text)) return "code";
  return UNREACHABLE.test(text) ? "transient" : (causeOf(text) ?? "code");
}
