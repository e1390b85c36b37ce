import { locationOf, normaliseMessage } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { Report } from "../reader.ts";

/** As in "Line too long (95 > 88)": the figure moves with every edit while the fault stays. */
const MEASURE = / \(\d+(?: ?[>/] ?\d+(?: \w+)?)?\)|(?<=(?:length|complexity) of) \d+/g;
const MAX_REMEMBERED = 10_000;

export interface Diagnostic {
  path: string;
  /** `line`, or `line:column`. */
  position?: string | undefined;
  rule: string;
  message: string;
}

/** Reports what linters, type checkers and formatters find, identified by file, rule and subject. */
export class Diagnostics {
  readonly #report: Report;
  readonly #ordinals = new Map<string, number>();
  readonly #counts = new Map<string, number>();
  #warnings: Diagnostic[] = [];

  constructor(report: Report) {
    this.#report = report;
  }

  error({ path, position = "", rule, message }: Diagnostic): void {
    const location = locationOf(path, position.split(":")[0] || undefined);
    const identity = `${location.path} ${rule}: ${normaliseMessage(message.replace(MEASURE, ""))}`;
    const ordinal = this.#ordinalOf(detach(identity), position);
    this.#report.failure({
      identity: ordinal === 1 ? identity : `${identity} #${ordinal}`,
      message: `${message} (${rule})`,
      test: null,
      location,
    });
  }

  /** A file is one failure, however much of it the formatter would change. */
  unformatted(path: string): void {
    const location = locationOf(path);
    const message = `${location.path} is not formatted`;
    this.#report.failure({ identity: `${location.path} format`, message, test: null, location });
  }

  /** Held back until the tool says that warnings failed the run. */
  warning({ path, position = "", rule, message }: Diagnostic): void {
    if (this.#warnings.length >= MAX_REMEMBERED) return;
    this.#warnings.push({
      path: detach(path),
      position: detach(position),
      rule: detach(rule),
      message: detach(message),
    });
  }

  failOnWarnings(): void {
    for (const warning of this.#warnings) this.error(warning);
    this.forgetWarnings();
  }

  forgetWarnings(): void {
    this.#warnings = [];
  }

  /** Like faults in one file are numbered, so that fixing some of them is progress. One printed twice is not two. */
  #ordinalOf(identity: string, position: string): number {
    const key = detach(`${position} ${identity}`);
    const known = this.#ordinals.get(key);
    if (known !== undefined) return known;
    if (this.#ordinals.size >= MAX_REMEMBERED) {
      this.#ordinals.clear();
      this.#counts.clear();
    }
    const ordinal = (this.#counts.get(identity) ?? 0) + 1;
    this.#counts.set(identity, ordinal);
    this.#ordinals.set(key, ordinal);
    return ordinal;
  }
}
