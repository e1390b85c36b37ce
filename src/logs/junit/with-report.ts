import { EXCERPT_CHARS, type LogReading } from "../../core/failure.ts";
import { truncate } from "../text.ts";

/** True when neither a test's name nor a tool's own reader says what failed. */
export function lacksNames({ failures }: LogReading): boolean {
  return failures.every(
    ({ id, context }) =>
      /^(?:output|diagnostic) /.test(id) || (context !== undefined && !id.startsWith("test ")),
  );
}

/** A log that names its failures keeps them, since a later run may leave no report. Any other gets the report's. */
export function withReport(log: LogReading, report: LogReading | null, watch: string[] = []): LogReading {
  if (!report) return log;
  // A later run must show how the tests ended that a report named as failed.
  const told = watch.flatMap((test) =>
    (["failed", "passed"] as const)
      .filter((outcome) => report.ids?.[outcome].includes(test))
      .map((outcome) => ({ test, outcome })),
  );
  const isOverruled = ({ test, outcome }: LogReading["watched"][number]): boolean =>
    outcome === "vanished" && told.some((one) => one.test === test);
  const watched = [...log.watched.filter((one) => !isOverruled(one)), ...told];
  if (report.failures.length === 0 || !lacksNames(log)) return { ...log, watched };
  const { kind, failures, fingerprint } = log;
  const room = EXCERPT_CHARS - Math.min(log.excerpt.length, EXCERPT_CHARS / 3) - 2;
  const shown = truncate(report.excerpt, room);
  return {
    ...log,
    kind: report.kind,
    failures: report.failures,
    fingerprint: report.fingerprint,
    excerpt: `${shown}\n\n${log.excerpt.slice(shown.length + 2 - EXCERPT_CHARS).toWellFormed()}`.trimEnd(),
    watched,
    logged: { kind, failures, fingerprint },
    formerIds: log.formerIds ?? failures.map(({ id }) => id),
  };
}
