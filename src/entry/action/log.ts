import { stripVTControlCharacters } from "node:util";
import * as core from "@actions/core";
import type { RoundEvent } from "../../core/events.ts";
import type { Failure } from "../../core/failure.ts";
import { oneLine } from "../../core/text.ts";
import { redact } from "../../redact/redact.ts";
import { describeEvent } from "../../report/progress.ts";
import { withPermissionAdvice } from "./permissions.ts";

const LONGEST_LINE = 2_000;

/** The only way to the job's log. Any text may be given to it. */
export interface Log {
  info(message: string): void;
  /** Shows as an annotation, once however often it is given. */
  warning(message: string): void;
  event(event: RoundEvent): void;
}

/** The runner obeys `::name::` at the start of a line, and the older `##[name]` anywhere in one. */
export function inert(untrusted: string, maxChars = LONGEST_LINE): string {
  const printable = stripVTControlCharacters(redact(untrusted)).replace(/\p{Cc}/gu, " ");
  return oneLine(printable.replace(/\p{Cf}/gu, ""), maxChars)
    .replaceAll("##[", "## [")
    .replace(/^::/, ": :");
}

export class JobLog implements Log {
  readonly warnings: string[] = [];

  info(message: string): void {
    core.info(inert(message));
  }

  warning(message: string): void {
    const line = inert(withPermissionAdvice(message));
    if (this.warnings.includes(line)) return;
    this.warnings.push(line);
    core.warning(line, { title: "Lateral" });
  }

  event(event: RoundEvent): void {
    const line = describeEvent(event);
    if (event.type === "warning") this.warning(event.message);
    else if (event.type === "trajectory") this.#group(`What the ${event.persona} did`, event.text);
    else if (line !== null) this.info(line);
  }

  #group(title: string, text: string): void {
    core.startGroup(inert(title));
    // The bar keeps a line's indentation, which the runner would skip on its way to a command.
    for (const line of redact(text).split("\n")) core.info(`| ${/^[ \t]*/.exec(line)?.[0]}${inert(line)}`);
    core.endGroup();
  }

  /** Fails the step. */
  fail(message: string): void {
    core.error(inert(withPermissionAdvice(message)), { title: "Lateral" });
    process.exitCode = 1;
  }

  /** A notice, since the check that failed has already reported the error. */
  annotate({ id, message, location }: Failure): void {
    const place = location && {
      file: inert(location.path),
      ...(location.line && { startLine: location.line }),
    };
    core.notice(inert(message || id), { title: inert(`Lateral: ${id}`, 200), ...place });
  }
}
