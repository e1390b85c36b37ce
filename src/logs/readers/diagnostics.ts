import type { FailureKind } from "../../core/failure.ts";
import { locationOf, normaliseMessage } from "../normalise.ts";
import { detach } from "../text.ts";
import type { OpenReader, Report } from "./reader.ts";

/** As in "Line too long (95 > 88)": the figure moves with every edit while the fault stays. */
const MEASURE = / \(\d+(?: ?[>/] ?\d+(?: \w+)?)?\)|(?<=(?:length|complexity) of) \d+/g;
const MAX_REMEMBERED = 10_000;

export interface Diagnostic {
  path: string;
  /** `line`, or `line:column`. */
  position?: string | undefined;
  rule?: string | undefined;
  message: string;
  kind?: FailureKind;
}

/** Reports what compilers, linters, type checkers and formatters find, identified by file, rule and subject. */
export class Diagnostics {
  readonly #report: Report;
  readonly #ordinals = new Map<string, number>();
  readonly #counts = new Map<string, number>();
  #held: Diagnostic[] = [];

  constructor(report: Report) {
    this.#report = report;
  }

  error({ path, position = "", rule, message, kind = "code" }: Diagnostic): void {
    const location = locationOf(path, position.split(":")[0] || undefined);
    const identity = `${location.path}${rule ? ` ${rule}` : ""}: ${normaliseMessage(message.replace(MEASURE, ""))}`;
    const ordinal = this.#ordinalOf(detach(identity), position);
    this.#report.failure({
      identity: ordinal === 1 ? identity : `${identity} #${ordinal}`,
      message: rule ? `${message} (${rule})` : message,
      kind,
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

  /** Kept back until it is known to have failed the run: a warning, say, or an error in a build that goes on. */
  hold({ path, position = "", rule = "", message, kind = "code" }: Diagnostic): void {
    if (this.#held.length >= MAX_REMEMBERED) return;
    const [ownPath, ownRule] = [detach(path), detach(rule)];
    this.#held.push({
      path: ownPath,
      position: detach(position),
      rule: ownRule,
      message: detach(message),
      kind,
    });
  }

  release(): void {
    for (const diagnostic of this.#held) this.error(diagnostic);
    this.discard();
  }

  discard(): void {
    this.#held = [];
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

export function positionOf(line: string | undefined, column: string | undefined): string {
  return `${line ?? ""}:${column ?? ""}`;
}

/** The whole of a reader for a tool that prints each error on one line. */
export function oneLineErrors(parse: (body: string) => Diagnostic | null): (report: Report) => OpenReader {
  return (report) => {
    const diagnostics = new Diagnostics(report);
    return {
      read: ({ text, indent }) => {
        const diagnostic = parse(text.slice(indent));
        if (diagnostic) {
          diagnostics.error(diagnostic);
          report.highlight("failure");
        }
        return false;
      },
    };
  };
}
