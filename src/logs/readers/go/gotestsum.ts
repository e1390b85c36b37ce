import { MAX_FAILURES } from "../../findings.ts";
import { detach } from "../../text.ts";
import type { Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { PackageRun } from "./package-run.ts";

const HEADING = /^=== FAIL: (\S+) (\S*) ?(?:\(re-run (\d{1,3})\) )?\((?:[\d.]+s|unknown)\)$/;

/** The list of failures that gotestsum prints at the end, whatever its format. */
export class GotestsumSummary {
  readonly #report: Report;
  /** By re-run and package. */
  readonly #runs = new Map<string, { pkg: string; attempt: number; run: PackageRun }>();
  #current: PackageRun | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read(text: string, indent: number): void {
    const [, pkg, test, attempt = "0"] = HEADING.exec(text) ?? [];
    if (pkg === undefined) {
      if (text.startsWith("=== ")) this.#current = null;
      this.#current?.read(text, indent);
      return;
    }
    const key = `${attempt} ${pkg}`;
    if (!this.#runs.has(key) && this.#runs.size < MAX_FAILURES)
      this.#runs.set(detach(key), {
        pkg: detach(pkg),
        attempt: Number(attempt),
        run: new PackageRun(this.#report),
      });
    this.#current = this.#runs.get(key)?.run ?? null;
    if (test) this.#current?.fail(test);
  }

  /** With `--rerun-fails` the list also holds tests that passed in the end. */
  end(done: string): void {
    const lastAttempt = Math.max(0, tally(done, "runs") - 1);
    for (const { pkg, attempt, run } of this.#runs.values()) run.end(pkg, attempt === lastAttempt);
  }
}
