import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import type { LogReading } from "../../src/core/failure.ts";
import type { Check, Push } from "../../src/core/history.ts";
import type { Dossier } from "../../src/core/task.ts";
import { builtInPersonas } from "../../src/library/built-in-personas.ts";
import { fingerprintOf } from "../../src/logs/fingerprint.ts";
import { newRound } from "../../src/round/round.ts";
import type { CandidateEntry, RoundEntry } from "../../src/triage/ledger.ts";
import { emptyLedger } from "../../src/triage/ledger.ts";
import type { Facts } from "../../src/triage/plan.ts";
import { currentTarget } from "../../src/triage/situation.ts";

/** Builders of valid facts, so that a test sets only what it is about. */

export const NOW = 1_800_000_000_000;
export const personas = builtInPersonas();
export const sha = (digit: number) => digit.toString(16).repeat(40).slice(0, 40);

export function reading(ids: string[], extra: Partial<LogReading> = {}): LogReading {
  return {
    kind: ids.length > 0 ? "code" : "unknown",
    failures: ids.map((id) => ({ id, message: `${id} went wrong`, test: id, location: null })),
    fingerprint: fingerprintOf(ids),
    excerpt: ids.join("\n"),
    tests: { run: 10, skipped: 0 },
    watched: [],
    ...extra,
  };
}

export function check(read: LogReading | null, extra: Partial<Check> = {}): Check {
  const url = "https://github.example/run";
  return {
    id: "ci.yml / test",
    name: "test",
    result: "failed",
    url,
    logId: "1",
    runId: 1,
    retries: 0,
    reading: read,
    ...extra,
  };
}

/** A string is a push with one failure for each of its letters. */
export type PushSpec = string | string[] | Partial<Push>;
export const GREEN: Partial<Push> = { state: "green", checks: [check(null, { result: "passed" })] };

export function facts(specs: PushSpec[], extra: Partial<Facts> = {}): Facts {
  const pushes = specs.map((spec, index): Push => {
    const own =
      typeof spec === "string" || Array.isArray(spec) ? { checks: [check(reading([...spec]))] } : spec;
    return {
      sha: sha(index + 1),
      title: `Push ${index + 1}`,
      diffId: `diff ${index}`,
      state: "red",
      unfinished: false,
      checks: [],
      ...own,
    };
  });
  const head = pushes.at(-1);
  return {
    pullRequest: {
      number: 1,
      title: "A change",
      description: "",
      open: true,
      draft: false,
      head: head.sha,
      baseBranch: "main",
      fromStranger: false,
    },
    history: { earlier: pushes.slice(0, -1), head, flakes: [], base: null },
    ledger: emptyLedger(),
    commands: [],
    configProblems: [],
    gate: { state: "ready", unsafeForStrangers: [] },
    canApply: true,
    personas,
    model: "some-model",
    quota: null,
    ...extra,
  };
}

const TREE = { commit: sha(14), base: sha(15), merged: true };

/** Adds a round on the head that has passed its control and asked the Hacker once. */
export function withRound(
  given: Facts,
  round: Partial<RoundEntry> = {},
  candidates: Partial<CandidateEntry>[] = [],
): Facts {
  const plan = {
    number: given.ledger.rounds.length + 1,
    startedAt: NOW,
    personas: ["hacker"],
    hint: null,
    target: currentTarget(given.history, DEFAULT_CONFIG),
    gated: true,
  };
  const { candidates: _, ...state } = newRound(plan);
  const added: RoundEntry = {
    ...state,
    automatic: true,
    head: given.pullRequest.head,
    baseBranch: given.pullRequest.baseBranch,
    tree: TREE,
    baseline: { jobs: [{ name: "test", tests: { run: 10, skipped: 0 } }], tests: [] },
    steadiness: { red: 1, other: 0, wavered: false },
    experimented: true,
    attempts: [
      { persona: "hacker", outcome: "proposed", candidate: "key-0", detail: "An idea", questions: [] },
    ],
    ...round,
  };
  const entered = candidates.map((extra, index) =>
    candidate({ key: `key-${index}`, round: added.number, head: added.head, ...extra }),
  );
  const { rounds, candidates: known } = given.ledger;
  return {
    ...given,
    ledger: { ...given.ledger, rounds: [...rounds, added], candidates: [...known, ...entered] },
  };
}

export function candidate(extra: Partial<CandidateEntry> = {}): CandidateEntry {
  return {
    key: "key",
    round: 1,
    head: sha(3),
    baseBranch: "main",
    tree: TREE,
    personas: ["hacker"],
    title: "An idea",
    diagnosis: "A cause.",
    assumption: "A belief.",
    paths: ["a.js"],
    patch: "diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1,1 +1,1 @@\n-old\n+new\n",
    caveats: [],
    changesExpectations: false,
    dropsChange: false,
    passes: 0,
    greenUrl: null,
    trial: null,
    verdict: null,
    excerpt: null,
    number: null,
    ...extra,
  };
}

export const FINISHED: Partial<RoundEntry> = { end: { kind: "finished", reason: "Done.", url: null } };
export const FAILED: Partial<CandidateEntry> = {
  verdict: { kind: "failed", reason: "It was red.", url: null },
};
export const verified = (number: number): Partial<CandidateEntry> => ({
  number,
  passes: 2,
  verdict: { kind: "verified", reason: "It passed.", url: "https://github.example/green" },
});

/** The facts of a dead end with one failure, whose log has this excerpt. */
export function dossier(excerpt: string, diff: Dossier["diff"], extra: Partial<Dossier> = {}): Dossier {
  const { pullRequest, history } = facts([{ checks: [check(reading(["the failure"], { excerpt }))] }]);
  const pushes = [{ push: history.head, changes: null }];
  return {
    title: pullRequest.title,
    description: "",
    baseName: pullRequest.baseBranch,
    tree: TREE,
    failed: history.head.checks,
    pushes,
    diff,
    base: null,
    ...extra,
  };
}
