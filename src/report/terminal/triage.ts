import { describeLocation, type Failure, type LogReading } from "../../core/failure.ts";
import { oneLine, shortSha } from "../../core/text.ts";
import type { Directive } from "../../triage/plan.ts";
import type { Triage } from "../../triage/triage-logs.ts";
import { type Paint, printable, type Style } from "./style.ts";
import { table } from "./table.ts";

const FAILURES_LISTED = 10;
const PATH_CHARS = 24;
const COLOURS: Partial<Record<Directive, Style>> = { UNSTUCK: "red", RETRY: "cyan", WAIT: "yellow" };

export interface TriagedLogs {
  verdict: Triage;
  paths: string[];
  readings: LogReading[];
}

export function triageView({ verdict, paths, readings }: TriagedLogs, paint: Paint, columns: number): string {
  const { directive, pattern, reason } = verdict;
  const headline = paint("bold", paint(COLOURS[directive] ?? "green", directive));
  const rows = readings.map(({ kind, failures, fingerprint }, index) => [
    String(index + 1),
    tailOf(paths[index] ?? ""),
    kind,
    fingerprint === null ? "-" : shortSha(fingerprint),
    String(failures.length),
    failures[0] ? nameOf(failures[0]) : "no recognisable failure",
  ]);
  const { failures = [], excerpt = "" } = readings.at(-1) ?? {};
  const section = (title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [[paint("bold", title), ...lines.map(printable)].join("\n")];
  return [
    `${headline}${pattern ? ` (${pattern})` : ""}\n${printable(reason)}`,
    table(["Push", "Log", "Kind", "Fingerprint", "Failures", "First failure"], rows, paint, columns),
    ...section("What failed on the latest push", failureLines(failures, columns)),
    ...section("From the latest log", excerpt === "" ? [] : excerpt.split("\n").map(quoted)),
  ].join("\n\n");
}

/** The id of a failure that is neither a test nor has a place in the source may be only a hash. */
function nameOf({ test, message, location }: Failure): string {
  return test ?? (location ? `${location.path}: ${message}` : message);
}

function failureLines(failures: Failure[], columns: number): string[] {
  const lines = failures.slice(0, FAILURES_LISTED).map(({ test, message, location }) => {
    const place = location && describeLocation(location);
    return oneLine(`- ${[test ?? place, message].filter(Boolean).join(": ")}`, Math.max(60, columns));
  });
  const others = failures.length - lines.length;
  return others > 0 ? [...lines, `- and ${others} more, which --json lists`] : lines;
}

/** The bar marks the log's words as quoted. Without it, a CI runner would obey a `::command::` among them. */
function quoted(line: string): string {
  return `| ${line}`.trimEnd();
}

function tailOf(path: string): string {
  return path.length <= PATH_CHARS ? path : `…${path.slice(1 - PATH_CHARS).toWellFormed()}`;
}
