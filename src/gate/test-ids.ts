import type { JobEvidence } from "../core/evidence.ts";
import type { TestIds } from "../core/failure.ts";
import { listSome } from "../core/text.ts";
import type { Objection } from "./objections.ts";

/** Null unless a green job shows that a test of the control's did not pass in it, or that the tests were rewritten. */
export function objectToIds(trial: JobEvidence, control: JobEvidence): Objection | null {
  const rewritten = trial.rewritten?.find((path) => !control.rewritten?.includes(path));
  if (rewritten) {
    const reason = `The run itself rewrote \`${rewritten}\`, so the tests that passed were not the original ones.`;
    return { kind: "inconclusive", reason };
  }
  const missing = [
    ...notPassed(control.reading?.ids, trial.reading?.ids),
    ...notPassed(control.reported, trial.reported),
  ];
  const names = listSome(
    missing.map((test) => `\`${test}\``),
    2,
  );
  return missing.length > 0
    ? { kind: "rejected", reason: `${names} ran without the patch, and did not pass with it.` }
    : null;
}

/** Whether a report vouches for the tests that failed in the control, where the log does not name them. */
export function isVouchedByReport(trial: JobEvidence, control: JobEvidence | undefined): boolean {
  return Boolean(trial.reported && control?.reported?.failed.length);
}

/** A name can hold a time, an address or a line number, so one that differs only in such digits stands in. */
function notPassed(before: TestIds | null | undefined, after: TestIds | null | undefined): string[] {
  if (!before || !after?.complete) return [];
  const [ran, passed] = [new Set([...before.failed, ...before.passed]), new Set(after.passed)];
  const shapeOf = (test: string): string =>
    test.replace(/[\da-f-]+/gi, (run) => (/\d/.test(run) ? "#" : run));
  const newcomers = Map.groupBy(passed.difference(ran), shapeOf);
  return [...ran.difference(passed)].filter(
    (test) => after.failed.includes(test) || newcomers.get(shapeOf(test))?.pop() === undefined,
  );
}
