import type { Failure } from "./failure.js";
export type ExperimentName = "own-fix" | "base-result" | "bisect" | "merge-base" | "version-drift";
export type VerdictKind = "verified" | "failed" | "rejected" | "inconclusive";
export type AttemptOutcome = "proposed" | "no-fix" | "unusable" | "refused" | "unanswered" | "over-budget";
/** Progress, as it happens. Text in an event is redacted, but comes from logs and models. Types may be added. */
export type RoundEvent = 
/** The command starts on a copy of the working tree. */
{
    type: "first-run";
    command: string;
}
/** How that run failed. */
 | {
    type: "failure";
    command: string;
    failures: Failure[];
    excerpt: string;
    stoppedBecause?: string;
}
/** The command starts on the base, without the change. */
 | {
    type: "base-run";
    base: string;
}
/** A run without any patch starts. The first is number 1. */
 | {
    type: "control";
    number: number;
}
/** An experiment starts to run something. */
 | {
    type: "experiment";
    name: ExperimentName;
} | {
    type: "finding";
    name: ExperimentName;
    text: string;
} | {
    type: "personas";
    personas: string[];
}
/** A persona uses a tool. `tokens` is what the round has spent so far. */
 | {
    type: "step";
    persona: string;
    doing: string;
    tokens: number;
}
/** All that a persona was told and did in one turn, as Markdown. */
 | {
    type: "trajectory";
    persona: string;
    text: string;
} | {
    type: "attempt";
    persona: string;
    outcome: AttemptOutcome;
    detail: string;
}
/** A run of a candidate starts. The first is number 1, and the others confirm it. */
 | {
    type: "trial";
    title: string;
    number: number;
}
/** The reviewer is asked about a candidate that has passed once, or its probe starts. */
 | {
    type: "review" | "probe";
    title: string;
} | {
    type: "verdict";
    title: string;
    verdict: VerdictKind;
    reason: string;
    changesTests: boolean;
} | {
    type: "warning";
    message: string;
};
