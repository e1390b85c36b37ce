import type { RoundEvent } from "../../core/events.ts";
import type { Failure } from "../../core/failure.ts";
import { describeLocation } from "../../core/failure.ts";
import { oneLine } from "../../core/text.ts";
import { isLibraryFrame } from "../../logs/excerpt/frames.ts";
import { mentionsLibrary } from "../../logs/normalise.ts";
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
  const output = screenful(excerpt, failures[0]?.message.slice(0, 30));
  return [
    [
      paint("red", printable(`\`${command}\` ${ending}`)),
      ...failureLines(failures, columns).map(printable),
    ].join("\n"),
    ...(output.length > 0 ? section("From its output", output, paint) : ["It printed nothing."]),
  ].join("\n\n");
}

/** The lines around `words`, or else the last ones, where a tool that names no failure usually gives the cause. */
export function screenful(output: string, words = ""): string[] {
  // Python prints a frame's code and markers on the lines below it.
  const own = output.replace(/^( +)File ".*(?:\n\1 .*)*/gm, (frame) => (mentionsLibrary(frame) ? "" : frame));
  const lines = own.split("\n").filter((line) => line !== "" && !isLibraryFrame(line));
  const at = words === "" ? -1 : lines.findIndex((line) => line.includes(words));
  const last = Math.max(0, lines.length - OUTPUT_LINES);
  const from = at === -1 ? last : Math.min(last, Math.max(0, at - OUTPUT_LINES / 2));
  return quotedLines(lines.slice(from, from + OUTPUT_LINES).join("\n"));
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
