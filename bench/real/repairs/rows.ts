import { unique } from "../../../src/core/text.ts";
import { ARMS } from "./arms.ts";
import { pack, repeatedChars, unpack } from "./prefix.ts";
import type { Judged, Results, Run } from "./results.ts";

export const POOLED = "five, pooled";

export interface Row {
  arm: string;
  cases: number;
  answered: number;
  repaired: number;
  /** Suggestions that fail the hidden test. */
  wrong: number;
  /** These four are means over the cases. */
  patches: number;
  requests: number;
  tokens: number;
  seconds: number;
  /** Null where no input was recorded. */
  prefixShare: number | null;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

export function isAnswered({ attempts }: Run): boolean {
  return attempts.some(({ outcome }) => outcome !== "unanswered");
}

export function isRepaired({ suggestions: [top] }: Run): boolean {
  return top?.passesOriginal === true && top.hiddenFailure === null;
}

function distinct(suggestions: Judged[]): Judged[] {
  return suggestions.filter(
    ({ patch }, at) => suggestions.findIndex((other) => other.patch === patch) === at,
  );
}

/** One round made of single personas' runs, which are given best fit first. */
function pooled(best: Run, singles: Run[]): Run {
  return {
    ...best,
    arm: POOLED,
    attempts: singles.flatMap(({ attempts }) => attempts),
    suggestions: distinct(singles.flatMap(({ suggestions }) => suggestions)),
    requests: sum(singles.map(({ requests }) => requests)),
    tokens: sum(singles.map(({ tokens }) => tokens)),
    seconds: Math.max(...singles.map(({ seconds }) => seconds)),
    inputs: pack(singles.flatMap(({ inputs }) => unpack(inputs))),
  };
}

/** One run for each case and arm, with those that the single personas' runs stand in for. */
export function withDerived({ runs, proofs }: Results): Run[] {
  return unique(runs.map((run) => run.case)).flatMap((name) => {
    const runOf = (arm?: string): Run | undefined => runs.find((run) => run.case === name && run.arm === arm);
    const byFit = proofs.findLast((proof) => proof.case === name)?.byFit ?? [];
    const best = runOf(byFit[0]);
    const singles = byFit.flatMap((persona) => runOf(persona) ?? []);
    return [
      ...ARMS.flatMap((arm) => runOf(arm) ?? []),
      ...(best && !runOf("best-fit") ? [{ ...best, arm: "best-fit" }] : []),
      ...(best && singles.length === byFit.length ? [pooled(best, singles)] : []),
    ];
  });
}

export function rowsOf(all: Run[]): Row[] {
  return [...ARMS, POOLED].flatMap((arm) => {
    const runs = all.filter((run) => run.arm === arm);
    if (runs.length === 0) return [];
    const mean = (of: (run: Run) => number): number => sum(runs.map(of)) / runs.length;
    const inputs = runs.map((run) => unpack(run.inputs));
    const chars = sum(inputs.flat().map(({ length }) => length));
    return {
      arm,
      cases: runs.length,
      answered: runs.filter(isAnswered).length,
      repaired: runs.filter(isRepaired).length,
      wrong: runs.flatMap((run) => run.suggestions).filter(({ hiddenFailure }) => hiddenFailure !== null)
        .length,
      patches: mean((run) => distinct(run.suggestions).length),
      requests: mean((run) => run.requests),
      tokens: mean((run) => run.tokens),
      seconds: mean((run) => run.seconds),
      prefixShare: chars === 0 ? null : sum(inputs.map(repeatedChars)) / chars,
    };
  });
}
