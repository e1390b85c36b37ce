import { messageOf } from "../../../core/text.ts";
import { GitHubError } from "../../../platforms/github/api.ts";
import type { Log } from "../log.ts";

/** The command's runs do not need GitHub, so trouble in reading from it is a warning and never the end. */
export class TolerantReads {
  readonly #log: Log;
  #isDown = false;

  constructor(log: Log) {
    this.#log = log;
  }

  /** Null on any failure. The client has already retried an outage, so after one nothing more is read. */
  async read<T>(what: string, request: () => Promise<T>): Promise<T | null> {
    if (this.#isDown) return null;
    try {
      return await request();
    } catch (error) {
      this.#isDown = error instanceof GitHubError && !error.refusal;
      this.#log.warning(`Lateral could not read ${what}. ${messageOf(error)}`);
      return null;
    }
  }
}
