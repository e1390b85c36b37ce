import { GitHubError } from "../../adapters/github/api.ts";
import { messageOf } from "../../core/text.ts";
import type { Log } from "../log.ts";

/** The line to GitHub. The command's runs need none of it, so its trouble is a warning and never the end. */
export class Line {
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
