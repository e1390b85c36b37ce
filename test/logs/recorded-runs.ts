import { describe, expect, it } from "vitest";
import type { TestCount, TestOutcome } from "../../src/core/failure.ts";
import { failedJob, fixture, greenJob, read } from "./helpers.ts";

/**
 * A fixture ending in `-red` is a failed run, `-moved` the same failures run again with their lines moved,
 * and `-green` a run after the fix.
 */
export interface RecordedRuns {
  /** The first has the `moved` and `green` runs that `also` lists. The rest are other formats of the same run. */
  logs: [string, ...string[]];
  also?: ("moved" | "green")[];
  ids: string[];
  /** The message and place of the first failure. */
  first?: [message: string, path: string, line: number | null];
  tests?: TestCount;
  /** As the green run names them. */
  outcomes?: Record<string, TestOutcome>;
}

export function describeRuns({ logs, also = [], ids, first, tests, outcomes = {} }: RecordedRuns): void {
  const [main] = logs;
  describe(main, () => {
    it.each(logs)("names the failures in %s", async (log) => {
      const reading = await read(failedJob(fixture(`${log}-red`)));
      expect(reading.failures.map(({ id }) => id)).toEqual(ids);
      expect(reading.kind).toBe("code");
      expect(reading.tests).toEqual(tests ?? null);
      if (!first) return;
      const [message, path, line] = first;
      expect(reading.failures[0]).toMatchObject({
        message: expect.stringContaining(message),
        location: { path, line },
      });
    });

    if (also.includes("moved")) {
      it("keeps the fingerprint when lines move", async () => {
        const [red, moved] = [fixture(`${main}-red`), fixture(`${main}-moved`)];
        expect(moved).not.toBe(red);
        expect((await read(failedJob(moved))).fingerprint).toBe((await read(failedJob(red))).fingerprint);
      });
    }

    if (also.includes("green")) {
      it("finds no failure in a green run", async () => {
        const reading = await read(greenJob(fixture(`${main}-green`)), { watch: Object.keys(outcomes) });
        expect(reading.failures).toEqual([]);
        expect(Object.fromEntries(reading.watched.map(({ test, outcome }) => [test, outcome]))).toEqual(
          outcomes,
        );
        if (reading.tests) expect(reading.tests).toEqual(tests);
      });
    }
  });
}
