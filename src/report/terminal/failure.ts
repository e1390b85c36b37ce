import type { RoundEvent } from "../../core/events.ts";
import type { Failure } from "../../core/failure.ts";
import { describeLocation } from "../../core/failure.ts";
import { oneLine } from "../../core/text.ts";
import type { Paint } from "./style.ts";
import { printable, section } from "./style.ts";

const FAILURES_LISTED = 10;
const OUTPUT_LINES = 30;

/** What failed, and the part of the output that says why. */
export function failureView(
  { command, failures, excerpt, stoppedBecause }: Extract<RoundEvent, { type: "failure" }>,
  paint: Paint,
  columns: number,
): string {
  const ending = stoppedBecause ? `was stopped, as ${stoppedBecause}.` : "fails.";
  const output = quotedLines(aroundFirstFailure(excerpt, failures[0]));
  return [
    [
      paint("red", printable(`\`${command}\` ${ending}`)),
      ...failureLines(failures, columns).map(printable),
    ].join("\n"),
    ...(output.length > 0 ? section("From its output", output, paint) : ["It printed nothing."]),
  ].join("\n\n");
}

/** A screenful. A tool that names no failure usually ends with the cause. */
function aroundFirstFailure(excerpt: string, failure: Failure | undefined): string {
  const lines = excerpt.split("\n");
  const words = failure?.message.slice(0, 30);
  const at = words ? lines.findIndex((line) => line.includes(words)) : -1;
  const last = Math.max(0, lines.length - OUTPUT_LINES);
  const from = at === -1 ? last : Math.min(last, Math.max(0, at - OUTPUT_LINES / 2));
  return lines.slice(from, from + OUTPUT_LINES).join("\n");
}

/** The id of a failure that is neither a test nor has a place in the source may be only a hash. */
export function nameOf({ test, message, location }: Failure): string {
  return test ?? (location ? `${location.path}: ${message}` : message);
}

export function failureLines(failures: Failure[], columns: number): string[] {
  const lines = failures.slice(0, FAILURES_LISTED).map(({ test, message, location }) => {
    const place = location && describeLocation(location);
    return oneLine(`- ${[test ?? place, message].filter(Boolean).join(": ")}`, Math.max(60, columns));
  });
  const others = failures.length - lines.length;
  return others > 0 ? [...lines, `- and ${others} more, which --json lists`] : lines;
}

/** The bar marks the log's words as quoted. Without it, a CI runner would obey a `::command::` among them. */
export function quotedLines(output: string): string[] {
  return output === "" ? [] : output.split("\n").map((line) => `| ${line}`.trimEnd());
}
