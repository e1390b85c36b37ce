import type { Failure } from "../core/failure.ts";
import type { Check, History, Push } from "../core/history.ts";
import { distinctFailures, failedChecks } from "../core/history.ts";

/** What patterns are read from: one push's failures, without bad luck and what the base branch brings. */
export interface Tally {
  push: Push;
  failures: Failure[];
  /** Some failed checks' logs were not read. */
  partial: boolean;
}

/** Another CI system says that it failed, and no more. */
export function isBare({ elsewhere, reading }: Check): boolean {
  return elsewhere === true && reading?.kind === "unknown" && reading.failures.length === 0;
}

function isBadLuck({ reading }: Check, flakes: string[]): boolean {
  if (!reading) return false;
  const onlyFlakes = reading.failures.length > 0 && reading.failures.every(({ id }) => flakes.includes(id));
  return reading.kind === "transient" || onlyFlakes;
}

export function worthRetrying({ head, flakes }: History, retries: number): Check[] {
  return failedChecks(head).filter((check) => isBadLuck(check, flakes) && check.retries < retries);
}

/** Failed checks that a change to the code could fix. Bad luck joins them once it has survived its retries. */
export function realChecks(push: Push, flakes: string[], retries: number): Check[] {
  return failedChecks(push).filter(
    (check) =>
      check.reading?.kind !== "config" &&
      (!isBadLuck(check, flakes) || check.retries >= Math.max(1, retries)),
  );
}

/** The unbroken run of real failures that ends on the head, oldest first; empty if the head is not in one. */
export function redStreak({ earlier, head, flakes, base }: History, retries: number): Tally[] {
  let streak: Tally[] = [];
  for (const push of [...earlier, head]) {
    const checks = realChecks(push, flakes, retries);
    const read = checks.filter((check) => check.reading !== null);
    const saysNothing = push.state !== "green" && read.length === 0;
    if (saysNothing) continue;
    const failures = read.flatMap((check) => {
      const survivedRetries = isBadLuck(check, flakes);
      const own = (id: string): boolean =>
        !base?.failures.includes(id) && (survivedRetries || !flakes.includes(id));
      return check.reading?.failures.filter(({ id }) => own(id)) ?? [];
    });
    if (failures.length === 0) {
      // Green, or red for an unknown reason: either way the pushes before it prove nothing about those after.
      streak = [];
      continue;
    }
    if (push.diffId !== null && streak.at(-1)?.push.diffId === push.diffId) streak.pop();
    streak.push({ push, failures: distinctFailures(failures), partial: read.length < checks.length });
  }
  return streak.at(-1)?.push === head ? streak : [];
}
