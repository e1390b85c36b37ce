/** `transient` is bad luck, `config` needs a person, `code` needs a change, `unknown` shows no cause. */
export type FailureKind = "code" | "transient" | "config" | "unknown";
export interface SourceLocation {
    /** Relative to the checkout where the log allows it; it may be only the tail of the real path. */
    path: string;
    line: number | null;
}
export interface Failure {
    /** Stable across pushes: free of line numbers, times, addresses, temporary paths and the matrix leg. */
    id: string;
    message: string;
    /** The test's name when the failure is a test, so that the gate can look for it in a later run. */
    test: string | null;
    location: SourceLocation | null;
    /** Where other failures could have the same id: a digest of what else the log says of this one. */
    context?: string;
}
export interface TestCount {
    /** Tests that were executed, whether they passed or failed. */
    run: number;
    skipped: number;
}
export type TestOutcome = "passed" | "failed" | "skipped";
/** `suite-passed`: its suite passed without naming any test. `vanished`: every test was named, and it was not. */
export type WatchedOutcome = TestOutcome | "suite-passed" | "vanished";
/** A log's bytes, as they were written. */
export type LogStream = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
/** The tests that a run names. */
export interface TestIds {
    passed: string[];
    failed: string[];
    /** No test ran that is not named. */
    complete: boolean;
}
/** How long an excerpt may be, unless the caller says otherwise. */
export declare const EXCERPT_CHARS = 6000;
/** What one log says. Every string in it is already redacted. */
export interface LogReading {
    kind: FailureKind;
    failures: Failure[];
    /** Identifies the set of failures; null when the log gives them no identity. */
    fingerprint: string | null;
    excerpt: string;
    /** Null when no test runner printed a summary. */
    tests: TestCount | null;
    /** How the tests that the caller asked about ended, for those that the log tells of. */
    watched: {
        test: string;
        outcome: WatchedOutcome;
    }[];
    /** Only when the caller asked for them. */
    ids?: TestIds;
    /** What the log alone said, where the failures come from a JUnit report. Another run may leave no report. */
    logged?: Pick<LogReading, "kind" | "failures" | "fingerprint">;
    /** The ids that a stored ledger may know these failures by, where version 0.1.0 gave them others. */
    formerIds?: string[];
    /** A JUnit report was cut off, so it was not read. */
    reportCutOff?: boolean;
}
/** `path:line`, or the path alone. */
export declare function describeLocation({ path, line }: SourceLocation): string;
