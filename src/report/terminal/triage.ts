import type { TriageResult } from "../../core/results.ts";
import { shortSha } from "../../core/text.ts";
import type { Directive } from "../../triage/plan.ts";
import { failureLines, nameOf, quotedLines } from "./failure.ts";
import { type Paint, printable, type Style, section } from "./style.ts";
import { table } from "./table.ts";

const PATH_CHARS = 24;
const COLOURS: Partial<Record<Directive, Style>> = { UNSTUCK: "red", RETRY: "cyan", WAIT: "yellow" };

export function triageView(result: TriageResult, paths: string[], paint: Paint, columns: number): string {
  const { directive, pattern, reason, pushes } = result;
  const headline = paint("bold", paint(COLOURS[directive] ?? "green", directive));
  const rows = pushes.map(({ kind, failures, fingerprint }, index) => [
    String(index + 1),
    tailOf(paths[index] ?? ""),
    kind,
    fingerprint === null ? "-" : shortSha(fingerprint),
    String(failures.length),
    failures[0] ? nameOf(failures[0]) : "no recognisable failure",
  ]);
  const { failures = [], excerpt = "" } = pushes.at(-1) ?? {};
  return [
    `${headline}${pattern ? ` (${pattern})` : ""}\n${printable(reason)}`,
    table(["Push", "Log", "Kind", "Fingerprint", "Failures", "First failure"], rows, paint, columns),
    ...section("What failed on the latest push", failureLines(failures, columns), paint),
    ...section("From the latest log", quotedLines(excerpt), paint),
  ].join("\n\n");
}

function tailOf(path: string): string {
  return path.length <= PATH_CHARS ? path : `…${path.slice(1 - PATH_CHARS).toWellFormed()}`;
}
