import { createReadStream } from "node:fs";
import type { FileChange } from "../../core/change.ts";
import type { FinishedRun } from "../../core/evidence.ts";
import type { Sha } from "../../core/history.ts";
import type { CommandRun, Lab } from "../../core/ports.ts";
import { oneLine, plural } from "../../core/text.ts";
import { readLog } from "../../logs/read-log.ts";
import { redact } from "../../redact/redact.ts";
import type { LocalWorkspace } from "../workspace.ts";

/** The user's command as a check, run in the workshop. */
export interface LocalLab extends Lab {
  /** The check's name. */
  name: string;
  execute(commit: Sha, changes: FileChange[]): Promise<CommandRun>;
  read(ran: CommandRun, watch: string[]): Promise<FinishedRun>;
}

/** `during` is told of each piece of work, for showing progress. The check is named after the command. */
export function localLab(
  workshop: LocalWorkspace,
  head: Sha,
  argv: string[],
  command: string[],
  during: <T>(what: string, work: Promise<T>) => Promise<T>,
): LocalLab {
  const name = oneLine(redact(command.join(" ")).replaceAll("`", "'"), 60);
  const execute: LocalLab["execute"] = (commit, changes) =>
    during(
      "run",
      workshop.withCopy({ commit, changes }, (copy) => copy.run(argv)),
    );

  async function read({ ended, seconds, logPath }: CommandRun, watch: string[]): Promise<FinishedRun> {
    const reading = await readLog(createReadStream(logPath), { watch });
    const stoppedBecause = {
      passed: undefined,
      failed: undefined,
      "not-started": undefined,
      "timed-out": `it ran for over ${plural(Math.floor(seconds), "second")}`,
      "too-much-output": "it printed more than the limit",
    }[ended];
    const job = {
      name,
      result: ended === "passed" ? ("passed" as const) : ("failed" as const),
      reading,
      stoppedBecause,
    };
    return { state: "finished", url: null, seconds: Math.ceil(seconds), jobs: [job] };
  }

  return {
    name,
    execute,
    read,
    run: async (commit, changes, watch) => read(await execute(commit, changes), watch),
    fix: (argv, folder) =>
      during(
        "fixer",
        workshop.withCopy({ commit: head, changes: [] }, async (copy) => {
          const { ended, exitCode } = await copy.runTool(argv, folder);
          return ended === "not-started" ? null : exitCode === null ? [] : copy.changes();
        }),
      ),
    blindSpots: (paths) => workshop.blindSpots(paths),
  };
}

/** Go names and counts the tests that pass only when it is asked to. */
export function withTestNames(command: string[]): string[] {
  const [program, action, ...rest] = command;
  const isQuietGo =
    program === "go" && action === "test" && !rest.some((word) => /^--?(?:v|json|C)(?:=|$)/.test(word));
  return isQuietGo ? [program, action, "-v", ...rest] : command;
}
