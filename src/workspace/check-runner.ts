import { createReadStream } from "node:fs";
import type { FileChange } from "../core/change.ts";
import type { RoundEvent } from "../core/events.ts";
import type { FinishedRun, JobEvidence, Trial } from "../core/evidence.ts";
import type { Failure } from "../core/failure.ts";
import type { Check } from "../core/history.ts";
import { once } from "../core/memo.ts";
import { isTestPath } from "../core/paths.ts";
import type { CommandRun, LocalCheckRunner, LogArchive, PatchedCommit, WorkingCopy } from "../core/ports.ts";
import { oneLine } from "../core/text.ts";
import { type ReportReading, readReports } from "../logs/junit/reports.ts";
import { withReport } from "../logs/junit/with-report.ts";
import { readLog } from "../logs/read-log.ts";
import { redact } from "../redact/redact.ts";
import { narrowed } from "./narrow.ts";
import type { LocalWorkspace } from "./workspace.ts";

/** One run of the command, as the check that CI would have shown. Its `logId` is the path of its log. */
export interface CommandCheck extends Check, Pick<CommandRun, "ended"> {
  stoppedBecause: string | undefined;
}

/** Runs one command as a tree's only check, on working copies. */
export interface CommandRunner extends LocalCheckRunner {
  name: string;
  check(tree: PatchedCommit): Promise<CommandCheck>;
}

type Ran = CommandRun & Pick<JobEvidence, "rewritten"> & { report: ReportReading | null };

/** `label` names the check in reports. */
export function commandRunner(
  workspace: Pick<LocalWorkspace, "withCopy" | "blindSpots">,
  argv: string[],
  label: string,
  warn?: (message: string) => void,
): CommandRunner {
  const name = oneLine(redact(label).replaceAll("`", "'"), 60);
  const warnOfCutOff = once(async () =>
    warn?.(
      `\`${name}\` left a JUnit report that was cut off, so it was not read. Check that the test runner finishes.`,
    ),
  );
  let usage = { runs: 0, runnerSeconds: 0 };
  const trials = new Map<string, { ran: Promise<Ran>; finished: boolean }>();
  const left = new Map<string, FileChange[]>();
  const unpolled = new Map<string, Promise<unknown>>();

  /** Every run of the command comes through here, so none goes uncounted. */
  async function execute(copy: WorkingCopy, command = argv): Promise<Ran> {
    usage.runs += 1;
    const ran = await copy.run(command);
    usage.runnerSeconds += ran.seconds;
    return { ...ran, report: await readReports(await copy.written(".xml"), warnOfCutOff) };
  }

  async function tryOut({ key, commit, changes, lookFirstFor = [] }: Trial): Promise<Ran> {
    const onCopy = <T>(use: (copy: WorkingCopy) => Promise<T>): Promise<T> =>
      workspace.withCopy({ commit, changes }, (copy) =>
        trials.has(key) ? use(copy) : Promise.reject(new Error("The round ended before this run began.")),
      );
    const command = narrowed(argv, lookFirstFor);
    const short = command && (await onCopy((copy) => execute(copy, command)));
    // A test may fail in another way for want of the tests before it, so only the very same failure counts.
    const seen = short?.ended === "failed" ? (await jobOf(short, [])).reading?.failures : [];
    const isKnown = (one: Failure): boolean =>
      lookFirstFor.some(({ id, message }) => id === one.id && message === one.message);
    if (short && seen?.some(isKnown)) return short;

    return onCopy(async (copy) => {
      const ran = await execute(copy);
      const isRewritten = ({ path, before }: FileChange): boolean =>
        before !== null && isTestPath(path) && !changes.some((own) => own.path === path);
      const rewritten = (await copy.changes()).filter(isRewritten).map(({ path }) => path);
      return { ...ran, rewritten };
    });
  }

  async function jobOf(
    { ended, stoppedBecause, logPath, report, rewritten }: Ran,
    watch?: string[],
  ): Promise<JobEvidence> {
    const log = await readLog(createReadStream(logPath), { watch, ids: watch !== undefined });
    const result = ended === "passed" ? "passed" : "failed";
    return {
      name,
      result,
      reading: withReport(log, report, watch),
      stoppedBecause,
      reported: report?.ids,
      rewritten,
    };
  }

  async function evidenceOf(ran: Ran, watch: string[]): Promise<FinishedRun> {
    return { state: "finished", url: null, seconds: Math.ceil(ran.seconds), jobs: [await jobOf(ran, watch)] };
  }

  return {
    name,
    command: argv,
    status: async () => ({ state: "ready", unsafeForStrangers: [] }),
    blindSpots: workspace.blindSpots,
    leftBy: (commit) => left.get(commit),
    run: async (tree, watch) => evidenceOf(await workspace.withCopy(tree, execute), watch),

    async check(tree) {
      const ran = await workspace.withCopy(tree, async (copy) => {
        const run = await execute(copy);
        if (run.ended === "failed" && tree.changes.length === 0) left.set(tree.commit, await copy.changes());
        return run;
      });
      const { ended, logPath: logId } = ran;
      const { reading = null, stoppedBecause = undefined } = ended === "passed" ? {} : await jobOf(ran);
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
        stoppedBecause,
      };
    },

    async start(given) {
      if (trials.has(given.key)) return { ok: true };
      const trial = { ran: tryOut(given), finished: false };
      // A failure to run is thrown by `poll`.
      const finish = (): boolean => (trial.finished = true);
      trials.set(given.key, trial);
      unpolled.set(given.key, trial.ran.then(finish, finish));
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
