import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, Report } from "../reader.ts";

/** Failed tests, held back because a retry may pass and a build may be set to ignore them. */
export class HeldFailures {
  readonly #report: Report;
  readonly #failures = new CappedMap<FoundFailure | null>(4 * MAX_FAILURES);
  #buildFailed = false;
  #tolerated = false;

  constructor(report: Report) {
    this.#report = report;
  }

  add(failure: FoundFailure): void {
    if (!this.#failures.get(failure.identity)?.message) this.#failures.set(failure.identity, failure);
    this.#tolerated = false;
  }

  passedOnRetry(test: string): void {
    if (this.#failures.get(test)) this.#failures.set(detach(test), null);
  }

  endBuild(succeeded: boolean): void {
    this.#buildFailed ||= !succeeded;
    this.#tolerated = !this.#buildFailed;
  }

  /** The gate still learns of a tolerated failure, so that ignoring it is no way to pass. */
  flush(): void {
    for (const failure of this.#failures.values()) {
      if (failure && !this.#tolerated) this.#report.failure(failure);
      else if (failure?.test) this.#report.outcome(failure.test, "failed");
    }
  }
}
