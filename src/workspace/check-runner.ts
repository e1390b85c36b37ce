import { createReadStream } from "node:fs";
import type { RoundEvent } from "../core/events.ts";
import type { FinishedRun, JobEvidence } from "../core/evidence.ts";
import type { Check } from "../core/history.ts";
import type { CommandRun, LocalCheckRunner, LogArchive, PatchedCommit } from "../core/ports.ts";
import { oneLine, plural } from "../core/text.ts";
import { readLog } from "../logs/read-log.ts";
import { redact } from "../redact/redact.ts";
import type { LocalWorkspace } from "./workspace.ts";

/** One run of the command, as the check that CI would have shown. Its `logId` is the path of its log. */
export interface CommandCheck extends Check, Pick<CommandRun, "ended" | "exitCode"> {
  stoppedBecause: string | undefined;
}

/** Runs one command as a tree's only check, on working copies. */
export interface CommandRunner extends LocalCheckRunner {
  name: string;
  check(tree: PatchedCommit): Promise<CommandCheck>;
}

/** `label` names the check in reports. */
export function commandRunner(
  workspace: Pick<LocalWorkspace, "withCopy" | "blindSpots">,
  argv: string[],
  label: string,
): CommandRunner {
  const name = oneLine(redact(label).replaceAll("`", "'"), 60);
  let usage = { runs: 0, runnerSeconds: 0 };
  const trials = new Map<string, { ran: Promise<CommandRun>; finished: boolean }>();
  const unpolled = new Map<string, Promise<unknown>>();

  /** Every run of the command comes through here, so none goes uncounted. */
  function execute(tree: PatchedCommit, isWanted = (): boolean => true): Promise<CommandRun> {
    return workspace.withCopy(tree, async (copy) => {
      if (!isWanted()) throw new Error("The round ended before this run began.");
      usage.runs += 1;
      const ran = await copy.run(argv);
      usage.runnerSeconds += ran.seconds;
      return ran;
    });
  }

  async function jobOf({ ended, seconds, logPath }: CommandRun, watch: string[]): Promise<JobEvidence> {
    const stops: Partial<Record<CommandRun["ended"], string>> = {
      "timed-out": `it ran for over ${plural(Math.floor(seconds), "second")}`,
      "too-much-output": "it printed more than the limit",
    };
    const reading = await readLog(createReadStream(logPath), { watch });
    return { name, result: ended === "passed" ? "passed" : "failed", reading, stoppedBecause: stops[ended] };
  }

  async function evidenceOf(ran: CommandRun, watch: string[]): Promise<FinishedRun> {
    return { state: "finished", url: null, seconds: Math.ceil(ran.seconds), jobs: [await jobOf(ran, watch)] };
  }

  return {
    name,
    status: async () => ({ state: "ready", unsafeForStrangers: [] }),
    blindSpots: workspace.blindSpots,
    run: async (tree, watch) => evidenceOf(await execute(tree), watch),

    async check(tree) {
      const ran = await execute(tree);
      const { ended, exitCode, logPath: logId } = ran;
      const { reading = null, stoppedBecause = undefined } = ended === "passed" ? {} : await jobOf(ran, []);
      const result = ended === "passed" ? "passed" : "failed";
      return {
        id: name,
        name,
        result,
        url: null,
        logId,
        runId: 0,
        retries: 0,
        reading,
        ended,
        exitCode,
        stoppedBecause,
      };
    },

    async start({ key, commit, changes }) {
      if (trials.has(key)) return { ok: true };
      const trial = { ran: execute({ commit, changes }, () => trials.has(key)), finished: false };
      // A failure to run is thrown by `poll`.
      const finish = (): boolean => (trial.finished = true);
      trials.set(key, trial);
      unpolled.set(key, trial.ran.then(finish, finish));
      return { ok: true };
    },

    async poll({ key, tests }) {
      const trial = trials.get(key);
      if (!trial) return { state: "absent" };
      if (!trial.finished) return { state: "running" };
      unpolled.delete(key);
      return evidenceOf(await trial.ran, tests);
    },

    async nextResult() {
      if (unpolled.size > 0) await Promise.race(unpolled.values());
    },

    /** Queued trials never begin. Those that have begun are waited for, so that the count is whole. */
    async cleanup() {
      trials.clear();
      await Promise.all(unpolled.values());
      unpolled.clear();
    },

    takeUsage() {
      const taken = usage;
      usage = { runs: 0, runnerSeconds: 0 };
      return { ...taken, runnerSeconds: Math.ceil(taken.runnerSeconds) };
    },
  };
}

/** Go names and counts the tests that pass only when it is asked to. */
export function withTestNames(command: string[]): string[] {
  const [program, action, ...rest] = command;
  const isQuietGo =
    program === "go" && action === "test" && !rest.some((word) => /^--?(?:v|json|C)(?:=|$)/.test(word));
  return isQuietGo ? [program, action, "-v", ...rest] : command;
}

/** The logs of this machine's runs. The last green one is the base's, if the command passes there. */
export function localLogs(baseCheck: () => Promise<Check | null>): LogArchive {
  return {
    openLog: async (logId) => createReadStream(logId),
    async lastGreen() {
      const base = await baseCheck();
      return base?.result === "passed" ? { logId: base.logId, url: null } : null;
    },
  };
}

export function failureEvent({ name, reading, stoppedBecause }: CommandCheck): RoundEvent {
  const { failures = [], excerpt = "" } = reading ?? {};
  return { type: "failure", command: name, failures, excerpt, ...(stoppedBecause && { stoppedBecause }) };
}
