import type { FileDiff } from "../core/change.ts";
import type { FinishedRun } from "../core/evidence.ts";
import type { TestIds } from "../core/failure.ts";
import { isTestPath } from "../core/paths.ts";
import type { Baseline } from "../core/round.ts";

const MOST_RENAMED = 200;
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * Tests can be named after the product's data. Where the change has altered that data and the patch puts it back,
 * each test passes under its name on the base, so its name in the control is no longer owed.
 */
export function withoutRestored(
  baseline: Baseline,
  control: FinishedRun,
  trial: FinishedRun,
  diff: FileDiff[],
): { baseline: Baseline; control: FinishedRun } {
  const lines = diff.flatMap(({ path, hunks }) => (isTestPath(path) ? [] : (hunks?.split("\n") ?? [])));
  const [added, removed] = ["+", "-"].map(
    (sign) => new Set(lines.filter((line) => line[0] === sign).flatMap(wordsOf)),
  );
  const isRestored = (was: string[], now: string[]): boolean =>
    was.length === now.length &&
    was.every((word, at) => word === now[at] || (added?.has(word) && removed?.has(now[at] ?? "")));

  const excused = new Set<string>();
  function owed<Ids extends TestIds | null | undefined>(before: Ids, after: Ids): Ids {
    if (!before || !after?.complete) return before;
    const ran = new Set([...before.failed, ...before.passed]);
    const newcomers = [...new Set(after.passed).difference(ran)].map(wordsOf);
    for (const test of [...ran.difference(new Set([...after.passed, ...after.failed]))].slice(
      0,
      MOST_RENAMED,
    )) {
      const was = wordsOf(test);
      const at = newcomers.findIndex((now) => isRestored(was, now));
      if (at >= 0 && newcomers.splice(at, 1)) excused.add(test);
    }
    return { ...before, passed: rest(before.passed), failed: rest(before.failed) };
  }
  const rest = (tests: string[]): string[] => tests.filter((test) => !excused.has(test));

  const jobs = control.jobs.map((job) => {
    const other = trial.jobs.find(({ name }) => name === job.name);
    const reading = job.reading && { ...job.reading, ids: owed(job.reading.ids, other?.reading?.ids) };
    return { ...job, reading, reported: owed(job.reported, other?.reported) };
  });
  return { baseline: { ...baseline, tests: rest(baseline.tests) }, control: { ...control, jobs } };
}
