import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { LogReading } from "../../src/core/failure.ts";
import { type ReadLogOptions, readLog } from "../../src/logs/read-log.ts";

export function fixture(name: string): string {
  return readFileSync(new URL(`fixtures/${name}.log`, import.meta.url), "utf8");
}

export function read(log: string, options?: ReadLogOptions): Promise<LogReading> {
  return readLog([Buffer.from(log)], options);
}

export async function idsOf(log: string, options?: ReadLogOptions): Promise<string[]> {
  return (await read(log, options)).failures.map(({ id }) => id);
}

export function commandStep(command: string, output: string, exitCode = 0): string {
  const echo = [
    `##[group]Run ${command}`,
    `\x1b[36;1m${command}\x1b[0m`,
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
  ];
  const status = exitCode === 0 ? [] : [`##[error]Process completed with exit code ${exitCode}.`];
  return [...echo, output, ...status].join("\n");
}

export function actionStep(action: string, output: string): string {
  return [`##[group]Run ${action}`, "with:", "  token: ***", "##[endgroup]", output].join("\n");
}

export function jobLog(...steps: string[]): string {
  const lines = ["Current runner version: '2.330.0'", ...steps, "Cleaning up orphan processes"]
    .join("\n")
    .split("\n");
  return `\ufeff${lines.map((line, n) => `2026-03-04T05:06:07.${String(n).padStart(7, "0")}Z ${line}\n`).join("")}`;
}

export function failedJob(output: string): string {
  return jobLog(commandStep("./check", output, 1));
}

/** A seeded source of whole numbers below a limit. */
export function seeded(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

export function greenJob(output: string): string {
  return jobLog(commandStep("./check", output));
}

export function idsOfLines(...lines: string[]): Promise<string[]> {
  return idsOf(failedJob(lines.join("\n")));
}

export async function kindOfLines(...lines: string[]): Promise<string> {
  return (await read(failedJob(lines.join("\n")))).kind;
}

export function travisCommand(command: string, output: string, exitCode?: number): string {
  const verdict =
    exitCode === undefined ? "" : `\n\x1b[31;1mThe command "${command}" exited with ${exitCode}.\x1b[0m`;
  return `travis_time:start:0a1b\r\x1b[0K$ ${command}\n${output}\ntravis_time:end:0a1b:start=1,finish=3,duration=2\r\x1b[0K${verdict}`;
}

export function travisFold(name: string, command: string, output: string): string {
  return `travis_fold:start:${name}\r\x1b[0K${travisCommand(command, output)}travis_fold:end:${name}\r\x1b[0K`;
}

export function many(count: number, line: (n: number) => string): string {
  return Array.from({ length: count }, (_, n) => line(n)).join("\n");
}

/** A word for each number, since lines that differ only in digits count as alike. */
export function word(n: number): string {
  return String(n).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)] ?? "");
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

export function plainLinesOf(name: string): string[] {
  return linesOf(stripVTControlCharacters(fixture(name)));
}
