import { z } from "zod";
import {
  candidateSchema,
  count,
  roundSchema,
  sha,
  totalUsage,
  treeSchema,
  usageSchema,
} from "../core/round.ts";

export const LEDGER_VERSION = 1;

// The order of keys is part of the format: in another order, an upgrade would edit every comment.
const roundEntrySchema = z.object({
  ...roundSchema.pick({ number: true }).shape,
  automatic: z.boolean(),
  ...roundSchema.pick({ startedAt: true }).shape,
  head: sha,
  baseBranch: z.string(),
  ...roundSchema.pick({ personas: true, hint: true, target: true, gated: true }).shape,
  /** Null until the tree that failed has been found. */
  tree: treeSchema.nullable(),
  ...roundSchema.omit({
    number: true,
    startedAt: true,
    personas: true,
    hint: true,
    target: true,
    gated: true,
  }).shape,
});

const candidateEntrySchema = z.object({
  ...candidateSchema.pick({ key: true }).shape,
  round: count,
  head: sha,
  baseBranch: z.string(),
  tree: treeSchema,
  ...candidateSchema.omit({ key: true }).shape,
  /** A suggestion's number, for `/lateral apply`. */
  number: count.nullable(),
});

/** The answer to the latest command, shown until the head moves. */
const noticeSchema = z.object({
  head: sha,
  kind: z.enum(["status", "help", "reply", "applied"]),
  text: z.string(),
});

export const ledgerSchema = z.object({
  version: z.literal(LEDGER_VERSION),
  off: z.boolean(),
  /** An earlier ledger was deleted or damaged, so what it had spent is unknown. */
  replacesLost: z.boolean(),
  /** Scratch refs may exist. */
  scratch: z.boolean(),
  /** The checks that must pass before the comment shrinks to one line. */
  redChecks: z.array(z.string()),
  handledCommands: z.array(count),
  /** The number that the next suggestion gets. */
  nextIdeaNumber: count,
  notice: noticeSchema.nullable(),
  rounds: z.array(roundEntrySchema),
  candidates: z.array(candidateEntrySchema),
  /** What remains of compacted rounds. */
  folded: z.object({
    rounds: count,
    /** One entry for each automatic round that counted. */
    fingerprints: z.array(z.string().nullable()),
    usage: usageSchema,
  }),
});

/** A round, bound to one head of the pull request. Its candidates are entries of their own. */
export type RoundEntry = z.infer<typeof roundEntrySchema>;
export type CandidateEntry = z.infer<typeof candidateEntrySchema>;
export type Notice = z.infer<typeof noticeSchema>;
export type Ledger = z.infer<typeof ledgerSchema>;

export function emptyLedger(): Ledger {
  return {
    version: LEDGER_VERSION,
    off: false,
    replacesLost: false,
    scratch: false,
    redChecks: [],
    handledCommands: [],
    nextIdeaNumber: 1,
    notice: null,
    rounds: [],
    candidates: [],
    folded: { rounds: 0, fingerprints: [], usage: totalUsage([]) },
  };
}
