import type { FailureKind } from "../../../core/failure.ts";
import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import { locationOf, normaliseMessage } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Report } from "../reader.ts";

const MAX_ALIKE = 100;

export interface Diagnostic {
  path: string;
  line?: string | undefined;
  column?: string | undefined;
  rule?: string | undefined;
  message: string;
  kind?: FailureKind;
}

/**
 * Collects a compiler's errors. One that is printed twice counts once. Alike errors at several places in a
 * file are numbered, so that fixing some of them shows as progress while moving them does not.
 */
export class Diagnostics {
  #found = new CappedMap<{ failure: FoundFailure; places: Map<string, string | undefined> }>(MAX_FAILURES);

  add({ path: printed, line, column, rule, message, kind = "code" }: Diagnostic): void {
    const location = locationOf(detach(printed));
    const identity = detach(`${location.path}${rule ? ` ${rule}` : ""}: ${normaliseMessage(message)}`);
    const entry = this.#found.get(identity) ?? {
      failure: { identity, message: detach(message), test: null, location, kind },
      places: new Map(),
    };
    if (entry.places.size < MAX_ALIKE) entry.places.set(`${line}:${column}`, line);
    this.#found.set(identity, entry);
  }

  flush(report: Report): void {
    for (const { failure, places } of this.#found.values()) {
      [...places.values()].forEach((line, index) => {
        const identity = index === 0 ? failure.identity : `${failure.identity} #${index + 1}`;
        report.failure({ ...failure, identity, location: locationOf(failure.location?.path ?? "", line) });
      });
    }
    this.#found = new CappedMap(MAX_FAILURES);
  }
}

/** The whole of a reader for a tool that prints each error on one line. */
export function oneLineErrors(parse: (body: string) => Diagnostic | null): (report: Report) => OpenReader {
  return (report) => {
    const diagnostics = new Diagnostics();
    return {
      read: ({ text, indent }) => {
        const diagnostic = parse(text.slice(indent));
        if (diagnostic) {
          diagnostics.add(diagnostic);
          report.highlight("failure");
        }
        return false;
      },
      close: () => diagnostics.flush(report),
    };
  };
}
