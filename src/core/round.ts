import { z } from "zod";
import type { Limits } from "./config.ts";
import type { Basis } from "./results.ts";
import { FULL_SHA, SAFE_URL } from "./text.ts";

export const count = z.int().nonnegative();
export const sha = z.string().regex(FULL_SHA);
const strings = z.array(z.string());
/** Links are the one thing written into a report as they are, so their form is checked on the way in. */
const url = z.string().regex(SAFE_URL);

export const usageSchema = z.object({
  requests: count,
  inputTokens: count,
  outputTokens: count,
  /** Runs of a patch, which a round has a cap on. */
  trials: count,
  /** Every run: trials, controls and experiments. */
  runs: count,
  runnerSeconds: count,
});

/** The tree that failed, and the commit that the change starts from. */
export const treeSchema = z.object({ commit: sha, base: sha, merged: z.boolean() });

const runIds = z.array(count).optional();
const runningTrialSchema = z.object({ key: z.string(), startedAt: count, runIds });

const verdictSchema = z.object({
  kind: z.enum(["verified", "failed", "rejected", "inconclusive"]),
  reason: z.string(),
  url: url.nullable(),
});

/** Which part of a patch its trials run. `product` and `followed` are those of the gate's analysis. */
const splitSchema = z.object({
  part: z.enum(["product", "followed"]),
  /** The part is all of the patch. */
  isWhole: z.boolean(),
  /** If the product fails alone, there is more to try. */
  canFollow: z.boolean(),
  /** The gravest of its edits to the judges that no trial takes into account. */
  bend: z.object({ text: z.string(), weakens: z.boolean() }).nullable(),
});

const reviewSchema = z.object({
  /** The last three are ends. A veto is a verdict instead. */
  state: z.enum(["due", "probing", "probing-base", "read", "probed", "unanswered"]),
  /** Requests that were started and never recorded, as after a crash. */
  lost: count,
  /** Edits that give the failing test other inputs. */
  probe: z.array(z.object({ path: z.string(), search: z.string(), replace: z.string() })),
  trial: runningTrialSchema.nullable(),
  /** The tests that failed in the probe. */
  failed: strings,
});

const expectationSchema = z.object({ path: z.string(), line: count, before: z.string(), after: z.string() });

/** One distinct patch, with every persona that reached it. Once it is verified, it is a suggestion. */
export const candidateSchema = z.object({
  key: z.string(),
  personas: strings,
  title: z.string(),
  diagnosis: z.string(),
  assumption: z.string(),
  paths: strings,
  /** Null for a supplied patch, and once nobody can use it: the verdict went against it and its round is over. */
  patch: z.string().nullable(),
  caveats: strings,
  changesExpectations: z.boolean(),
  dropsChange: z.boolean(),
  /** Straight green runs so far. */
  passes: count,
  greenUrl: url.nullable(),
  trial: runningTrialSchema.nullable(),
  verdict: verdictSchema.nullable(),
  /** What its failed trial printed, for the personas that proposed it. */
  excerpt: z.string().nullable(),
  /** Absent until its first trial, and in ledgers from before patches were split. */
  split: splitSchema.optional(),
  /** The expected values that it needs changed in order to pass. */
  expectations: z.array(expectationSchema).optional(),
  /** Absent where no reviewer is asked. */
  review: reviewSchema.optional(),
});

/** How one persona's turn in one generation ended. */
const attemptSchema = z.object({
  persona: z.string(),
  outcome: z.enum(["proposed", "no-fix", "unusable", "refused", "unanswered", "over-budget"]),
  candidate: z.string().nullable(),
  detail: z.string(),
  questions: strings,
});

/** What the control must reproduce. */
const targetSchema = z.object({
  fingerprint: z.string().nullable(),
  checks: strings,
  /** Hashes of the failures' ids. */
  failures: strings,
  /** Hashes of the known flakes' ids, which may come and go. */
  flakes: strings,
  /** Some failed checks' logs were not read, so the control may rightly show more. */
  partial: z.boolean(),
  /** In how many pushes in a row these failures were seen. Absent means one. */
  seen: count.optional(),
});

/** What the control showed, which every trial is held against. */
const baselineSchema = z.object({
  jobs: z.array(z.object({ name: z.string(), tests: z.object({ run: count, skipped: count }).nullable() })),
  tests: strings,
  /** Where its tests' ids can be read again, since they are too many to keep. */
  control: z.object({ key: z.string(), since: count, runIds }).optional(),
});

/** How reliably the failure has shown itself in the gate. */
const steadinessSchema = z.object({
  /** Controls that failed as CI did. */
  red: count,
  /** Controls that did anything else. */
  other: count,
  /** Some patch passed, and then met the same failure again. */
  wavered: z.boolean(),
});

/** What an experiment found out. One that is not `notable` found nothing amiss. */
const findingSchema = z.object({
  persona: z.string(),
  text: z.string(),
  url: url.nullable(),
  notable: z.boolean(),
});

export const roundSchema = z.object({
  number: count,
  startedAt: count,
  personas: strings,
  hint: z.string().nullable(),
  target: targetSchema,
  /** False when there is no gate: personas may then think, but nothing can be verified. */
  gated: z.boolean(),
  /** The controls that are running. */
  controls: z.array(runningTrialSchema),
  steadiness: steadinessSchema,
  baseline: baselineSchema.nullable(),
  experimented: z.boolean(),
  findings: z.array(findingSchema),
  /** Fan-outs that were started and never recorded, as after a crash. */
  unrecordedFanOuts: count,
  /** The model answered nobody. A null `retryAt` means that Lateral has stopped asking. */
  outage: z.object({ times: count, detail: z.string(), retryAt: count.nullable() }).nullable(),
  /** Requests lost to outages, which do not use up the round's limit. */
  lostRequests: count,
  attempts: z.array(attemptSchema),
  usage: usageSchema,
  end: z
    .object({
      kind: z.enum(["finished", "inconclusive", "over-budget", "overtaken"]),
      reason: z.string(),
      url: url.nullable(),
    })
    .nullable(),
});

export type Usage = z.infer<typeof usageSchema>;
export type Tree = z.infer<typeof treeSchema>;
export type RunningTrial = z.infer<typeof runningTrialSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Review = z.infer<typeof reviewSchema>;
export type Attempt = z.infer<typeof attemptSchema>;
export type Target = z.infer<typeof targetSchema>;
export type Baseline = z.infer<typeof baselineSchema>;
export type Steadiness = z.infer<typeof steadinessSchema>;
export type Finding = z.infer<typeof findingSchema>;
/** All that a round has learnt and spent. It is plain data, so that a round can be stored and resumed. */
export type Round = z.infer<typeof roundSchema> & { candidates: Candidate[] };
export type RoundEnd = NonNullable<Round["end"]>;

export function totalUsage(parts: Partial<Usage>[]): Usage {
  const sum = (field: keyof Usage): number => parts.reduce((total, part) => total + (part[field] ?? 0), 0);
  return {
    requests: sum("requests"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    trials: sum("trials"),
    runs: sum("runs"),
    runnerSeconds: sum("runnerSeconds"),
  };
}

export function addUsage(round: Round, usage: Partial<Usage>): void {
  round.usage = totalUsage([round.usage, usage]);
}

export function isSuggestion(candidate: Candidate): boolean {
  return candidate.verdict?.kind === "verified";
}

/** What the round may still ask of the model. */
export function allowance(
  { usage, lostRequests }: Round,
  limits: Limits,
): { requests: number; tokens: number } {
  return {
    requests: limits.requestsPerRound - (usage.requests - lostRequests),
    tokens: limits.tokensPerRound - usage.inputTokens - usage.outputTokens,
  };
}

/** What a suggestion's pass rests on. Null for any other candidate, and for one from before patches were split. */
export function basisOf(candidate: Candidate): Basis | null {
  if (!isSuggestion(candidate) || !candidate.split) return null;
  return candidate.expectations?.length ? "changed-tests" : "original-tests";
}

/** A suggestion that needs no decision about what the tests should expect. */
export function isPlainFix(candidate: Candidate): boolean {
  return isSuggestion(candidate) && basisOf(candidate) !== "changed-tests";
}
