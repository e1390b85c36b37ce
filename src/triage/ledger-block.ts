import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Ledger } from "./ledger.ts";
import { LEDGER_VERSION, ledgerSchema } from "./ledger.ts";

/** No patch is admitted past this size, which leaves the visible report its share of the comment. */
export const MAX_LEDGER_CHARS = 34_000;
const MAX_INFLATED_BYTES = 4_000_000;
const MARKER = "<!-- lateral:ledger ";

export type LedgerBlock =
  { kind: "ledger"; ledger: Ledger } | { kind: "damaged" } | { kind: "newer"; version: number };

/** Base64 cannot close the HTML comment around it, whatever a patch or a log holds. */
export function encodeLedger(ledger: Ledger): string {
  // Parsing fixes the order of keys, so that equal ledgers give equal text.
  const json = JSON.stringify(ledgerSchema.parse(ledger));
  return `${MARKER}v${ledger.version} ${deflateRawSync(json).toString("base64")} -->`;
}

/** Only the very start of a comment counts, since quoted text further down could hold a copy. */
export function hasLedger(comment: string): boolean {
  return comment.startsWith(MARKER);
}

export function decodeLedger(comment: string): LedgerBlock {
  const [, version, payload = ""] = /^v(\d+) (\S*) -->/.exec(comment.slice(MARKER.length)) ?? [];
  if (Number(version) > LEDGER_VERSION) return { kind: "newer", version: Number(version) };
  try {
    const json = inflateRawSync(Buffer.from(payload, "base64"), { maxOutputLength: MAX_INFLATED_BYTES });
    return { kind: "ledger", ledger: ledgerSchema.parse(JSON.parse(json.toString())) };
  } catch {
    return { kind: "damaged" };
  }
}
