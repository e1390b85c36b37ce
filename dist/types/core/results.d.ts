import type { AttemptOutcome, VerdictKind } from "./events.js";
import type { Failure, FailureKind, TestCount } from "./failure.js";
export interface TriageResult {
    directive: "RETRY" | "WAIT" | "UNSTUCK" | "CONTINUE";
    /** Null unless the directive is UNSTUCK. */
    pattern: "spinning" | "oscillation" | "no-drift" | "diminishing-returns" | null;
    reason: string;
    pushes: {
        kind: FailureKind;
        fingerprint: string | null;
        failures: Failure[];
        tests: TestCount | null;
        excerpt: string;
    }[];
}
/** An expected value or a snapshot that a patch changes. The values are cut to 500 characters. */
export interface Expectation {
    path: string;
    line: number;
    before: string;
    after: string;
}
/** `changed-tests` passes only with expected values that it changes itself, so it is the maintainer's decision. */
export type Basis = "original-tests" | "changed-tests";
/** What a pass rests on. */
export interface Grounds {
    /** Null unless the patch was verified. */
    basis: Basis | null;
    /** Empty unless the basis is `changed-tests`. */
    expectations: Expectation[];
    /** What a reviewer did without objecting: read the patch, or probed it too. Null where none was asked. */
    review: "read" | "probed" | "unanswered" | null;
    caveats: string[];
}
export interface GateResult extends Grounds {
    verdict: VerdictKind;
    reason: string;
    warnings: string[];
}
/** A patch that passed the gate. */
export interface Suggestion extends Grounds {
    title: string;
    personas: string[];
    diagnosis: string;
    assumption: string;
    /** For `git apply`, from the repository's root. */
    patch: string;
}
export interface RunResult {
    /** CONVERGE when the command passes already. */
    directive: "CONVERGE" | "UNSTUCK";
    reason: string;
    /** What the command fails on. */
    failures: Failure[];
    /** Best first. */
    suggestions: Suggestion[];
    discarded: {
        title: string;
        personas: string[];
        verdict: VerdictKind;
        reason: string;
    }[];
    /** What the experiments found. One that is not `notable` found nothing amiss. */
    findings: {
        persona: string;
        text: string;
        notable: boolean;
    }[];
    /** How each persona's turns ended, with its open questions. */
    attempts: {
        persona: string;
        outcome: AttemptOutcome;
        detail: string;
        questions: string[];
    }[];
    usage: {
        requests: number;
        inputTokens: number;
        outputTokens: number;
        /** Runs of a candidate in the gate. */
        trials: number;
        /** Every run of the command. */
        runs: number;
        runnerSeconds: number;
    };
    model: string | null;
    warnings: string[];
    /** The same report in Markdown. */
    comment: string;
}
