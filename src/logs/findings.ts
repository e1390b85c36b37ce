import type { Failure, FailureKind } from "../core/failure.ts";
import { shortHash } from "../core/text.ts";
import { redact } from "../redact/redact.ts";
import type { FoundFailure } from "./readers/reader.ts";
import { detach, truncate } from "./text.ts";

export const MAX_FAILURES = 500;
const MAX_NAME_CHARS = 400;
const MAX_MESSAGE_CHARS = 300;

/** Makes what a reader found fit to leave this folder: redacted, and of bounded size. */
export function publish(tool: string, { identity, message, test, location }: FoundFailure): Failure {
  return {
    id: publicName(`${tool} ${identity}`),
    message: detach(truncate(redact(message), MAX_MESSAGE_CHARS)),
    test: test === null ? null : publicName(test),
    location: location && {
      path: detach(truncate(redact(location.path), MAX_NAME_CHARS)),
      line: location.line,
    },
  };
}

/** Names that differ only in a hidden or cut part stay different. A secret gets too few digits to be guessed from. */
export function publicName(name: string): string {
  const redacted = redact(name);
  const marked = redacted === name ? name : `${redacted} ~${shortHash(name).slice(0, 4)}`;
  return detach(
    marked.length <= MAX_NAME_CHARS
      ? marked
      : `${truncate(marked, MAX_NAME_CHARS - 14)} ~${shortHash(marked).slice(0, 12)}`,
  );
}

/** A re-run helps only if everything that failed was bad luck. */
export function gravestKind(kinds: Iterable<FailureKind>): FailureKind {
  const present = new Set(kinds);
  return (["code", "config", "unknown", "transient"] as const).find((kind) => present.has(kind)) ?? "unknown";
}
