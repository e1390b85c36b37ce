import { readFile, rm } from "node:fs/promises";
import { constants } from "node:os";
import type { CommandRun, Shell, WorkingCopy } from "../core/ports.ts";
import { messageOf, oneLine } from "../core/text.ts";
import { TERMINAL_CODES } from "../logs/line-parser.ts";
import { redact } from "../redact/redact.ts";
import type { Lender } from "./lender.ts";
import { MB, megabytes } from "./process/limits.ts";
import { findProgram } from "./process/programs.ts";

/** Far more than a patch that anyone would review, and enough for a large lockfile. */
export const MOST_CHANGED = { files: 1_000, bytes: 20 * MB } as const;
const CUT = "\n[… output left out …]\n";
const LARGEST_FILE_BYTES = 10_000 * MB;
/** `fallocate` fills a disk without writing to it. */
const WITH_FILE_LIMIT = [
  "/bin/sh",
  "-c",
  `ulimit -f ${LARGEST_FILE_BYTES / 512} 2>/dev/null; exec "$@"`,
  "sh",
];
/** The limits that the kernel enforces show only as signals. */
const SIGNALLED: Record<number, string> = {
  [128 + constants.signals.SIGKILL]: ", as when it is killed for want of memory",
  [128 + constants.signals.SIGXFSZ]: `, as when a file grows past ${megabytes(LARGEST_FILE_BYTES)}`,
};

export function shellOn(lender: () => Promise<Lender>, env: NodeJS.ProcessEnv, closed: AbortSignal): Shell {
  const program = findProgram("bash", "/", env) ?? "/bin/sh";
  return async (tree, line, { outputChars, stop }) => {
    async function use(copy: WorkingCopy): ReturnType<Shell> {
      const ran = await copy.runTool([...WITH_FILE_LIMIT, program, "-c", "--", line], "");
      const output = startAndEnd(
        redact((await readFile(ran.logPath, "utf8")).replace(TERMINAL_CODES, "")),
        outputChars,
      );
      await rm(ran.logPath);
      try {
        return { ending: endingOf(ran), output, changes: await copy.changes() };
      } catch (error) {
        closed.throwIfAborted();
        const { code } = error as NodeJS.ErrnoException;
        const reason = code ? `its files cannot be read (${code})` : oneLine(messageOf(error), 200);
        return {
          ending: `${endingOf(ran)}. Nothing that it wrote was kept, as ${reason}`,
          output,
          changes: tree.changes,
        };
      }
    }
    try {
      return await (await lender())(tree, use, stop);
    } catch (error) {
      closed.throwIfAborted();
      if (!stop.aborted || error !== stop.reason) throw error;
      return { ending: "was stopped before it began", output: "", changes: tree.changes };
    }
  };
}

function endingOf({ ended, exitCode, stoppedBecause }: CommandRun): string {
  if (stoppedBecause) return `was stopped: ${stoppedBecause}`;
  if (ended === "not-started") return "could not be started";
  return exitCode === null ? "was killed" : `exited with ${exitCode}${SIGNALLED[exitCode] ?? ""}`;
}

/** The end gets the larger part, since that is where tools sum up. */
export function startAndEnd(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const cut = maxChars > CUT.length ? CUT : "";
  const room = maxChars - cut.length;
  const start = Math.floor(room / 3);
  return (text.slice(0, start) + cut + text.slice(text.length - (room - start))).toWellFormed();
}
