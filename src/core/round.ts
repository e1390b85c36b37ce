import { z } from "zod";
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

const runningTrialSchema = z.object({ key: z.string(), startedAt: count });

const verdictSchema = z.object({
  kind: z.enum(["verified", "failed", "rejected", "inconclusive"]),
  reason: z.string(),
  url: url.nullable(),
});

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
});

/** What the control showed, which every trial is held against. */
const baselineSchema = z.object({
  jobs: z.array(z.object({ name: z.string(), tests: z.object({ run: count, skipped: count }).nullable() })),
  tests: strings,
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
