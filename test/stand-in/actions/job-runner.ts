import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { timestamp } from "../state/clock.ts";
import { type Checkout, checkout } from "./checkout.ts";
import { githubFacts } from "./contexts.ts";
import { noteCancellation, noteTimeOut } from "./endings.ts";
import { type Contexts, holds, interpolate, interpolateAll } from "./expressions.ts";
import { block, JobLog } from "./job-log.ts";
import type { Conclusion, Job, Run, Step } from "./run.ts";
import { cleanEnvironment, runInShell } from "./shell.ts";
import type { JobDefinition, StepDefinition } from "./workflow.ts";

interface Assignment {
  run: Run;
  job: Job;
  definition: JobDefinition;
  contexts: Contexts;
  signal: AbortSignal;
}

type Variables = Record<string, string>;

const SHELLS: Record<string, string[]> = {
  default: ["bash", "-e"],
  bash: ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail"],
  sh: ["sh", "-e"],
};

/** What `steadyScript` gave, by all that it depends on. The job's home is written as HOME_MARK. */
const recordings = new Map<string, { code: number; lines: string[] }>();
const HOME_MARK = "\0home";

/** Runs one job's steps in a throwaway home directory that is laid out like a hosted runner's. */
export class JobRunner {
  readonly #assignment: Assignment;
  readonly #home: string;
  readonly #workspace: string;
  readonly #temp: string;
  readonly #log: JobLog;
  readonly #env: Variables = {};
  readonly #steps: Record<string, object> = {};
  readonly #timeout = new AbortController();
  readonly #signal: AbortSignal;
  /** Not on the disk until a script needs them. */
  readonly #checkouts: Checkout[] = [];
  #scripts = 0;
  #status: "success" | "failure" = "success";

  constructor(assignment: Assignment) {
    const { world, name } = assignment.run.repository;
    this.#assignment = assignment;
    this.#home = join(world.dir, `job-${assignment.job.id}`);
    this.#workspace = join(this.#home, "work", name, name);
    this.#temp = join(this.#home, "work", "_temp");
    this.#log = new JobLog(this.#home);
    this.#signal = AbortSignal.any([assignment.signal, this.#timeout.signal]);
  }

  async execute(): Promise<Conclusion> {
    const { run, job, definition } = this.#assignment;
    const { jobTimeoutMs = Number.POSITIVE_INFINITY } = run.repository.world.options;
    // GitHub reports a job that ran out of time as cancelled.
    const timer = setTimeout(
      () => this.#timeout.abort(),
      Math.min(definition["timeout-minutes"] * 60_000, jobTimeoutMs),
    );
    try {
      await this.#record("Set up job", async () => this.#setUp());
      for (const step of definition.steps) await this.#step(step);
    } catch (error) {
      this.#status = "failure";
      this.#log.write(`##[error]${error}`);
      run.repository.world.violations.push(`${run.workflow.path}, job ${job.name}: ${error}`);
    }
    clearTimeout(timer);
    await this.#record("Complete job", async () => {
      await rm(this.#home, { recursive: true, force: true, maxRetries: 3 });
      this.#log.write("Cleaning up orphan processes");
      return "success";
    });
    job.log = this.#log.toString();
    if (this.#timeout.signal.aborted) noteTimeOut(job, definition["timeout-minutes"]);
    else if (this.#signal.aborted) noteCancellation(job, run);
    return this.#signal.aborted ? "cancelled" : this.#status;
  }

  #setUp(): Conclusion {
    const { run, job, definition } = this.#assignment;
    for (const folder of [this.#workspace, this.#temp]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(this.#temp, "event.json"), JSON.stringify(run.payload));
    Object.assign(this.#env, interpolateAll({ ...run.workflow.env, ...definition.env }, this.#contexts()));
    this.#log.write("Current runner version: '2.330.0'");
    this.#log.group("Operating System", ["Ubuntu", "24.04.3", "LTS"]);
    this.#log.group("Runner Image", ["Image: ubuntu-24.04", "Version: 20260101.1.0"]);
    this.#log.write(
      "Prepare workflow directory",
      "Prepare all required actions",
      `Complete job name: ${job.name}`,
    );
    return "success";
  }

  #contexts(env = this.#env): Contexts {
    const { contexts, job } = this.#assignment;
    return {
      ...contexts,
      github: { ...(contexts.github as object), job: job.key, workspace: this.#workspace },
      runner: { os: "Linux", temp: this.#temp },
      job: { status: this.#status },
      steps: this.#steps,
      secrets: {},
      env,
    };
  }

  async #record(name: string, work: () => Promise<Conclusion>): Promise<void> {
    const step: Step = { name, conclusion: null, startedAt: timestamp(), completedAt: null };
    this.#assignment.job.steps.push(step);
    try {
      step.conclusion = await work();
    } finally {
      step.conclusion ??= "failure";
      step.completedAt = timestamp();
    }
  }

  async #step(step: StepDefinition): Promise<void> {
    const signal = this.#signal;
    const env = { ...this.#env, ...interpolateAll(step.env, this.#contexts()) };
    const contexts = this.#contexts(env);
    const progress = {
      success: this.#status === "success",
      failure: this.#status === "failure",
      cancelled: false,
    };
    const script = interpolate(step.run ?? "", contexts).trimEnd();
    const title = `Run ${step.uses ?? script.split("\n")[0]}`;

    await this.#record(step.name ? interpolate(step.name, contexts) : title, async () => {
      if (signal.aborted || !holds(step.if, contexts, progress)) return "skipped";
      const passed = step.uses
        ? await this.#use(step.uses, interpolateAll(step.with, contexts), env)
        : await this.#script(step, script, title, env);
      if (signal.aborted) {
        this.#log.write("##[error]The operation was canceled.");
        return "cancelled";
      }
      const isTolerated = interpolate(step["continue-on-error"] ?? "", contexts) === "true";
      const conclusion = passed || isTolerated ? "success" : "failure";
      const outputs = step.uses ? {} : this.#readVariables("output");
      if (step.id) this.#steps[step.id] = { outcome: passed ? "success" : "failure", conclusion, outputs };
      if (conclusion === "failure") this.#status = conclusion;
      return conclusion;
    });
  }

  async #use(action: string, inputs: Variables, env: Variables): Promise<boolean> {
    this.#log.group(`Run ${action}`, [...block("with", inputs), ...block("env", env)]);
    if (action.startsWith("actions/checkout@")) {
      const made = checkout(this.#assignment.run, inputs, this.#workspace, this.#log);
      if (made) this.#checkouts.push(made);
      return made !== null;
    }
    if (!action.startsWith("actions/setup-")) throw new Error(`The stand-in cannot run ${action}`);
    this.#log.write("Using the tools that are already installed.");
    return true;
  }

  async #script(step: StepDefinition, script: string, title: string, env: Variables): Promise<boolean> {
    const { run, definition } = this.#assignment;
    const signal = this.#signal;
    const settings = { ...run.workflow.defaults?.run, ...definition.defaults?.run, ...step };
    const shell = SHELLS[settings.shell ?? "default"];
    if (!shell) throw new Error(`The stand-in has no shell named ${settings.shell}`);
    this.#log.group(title, [
      ...script.split("\n").map((line) => `\u001b[36;1m${line}\u001b[0m`),
      `shell: /usr/bin/${shell.join(" ")} {0}`,
      ...block("env", env),
    ]);

    const path = join(this.#temp, "step.sh");
    writeFileSync(path, `${script}\n`);
    for (const file of ["env", "output"]) writeFileSync(join(this.#temp, file), "");
    const folder = interpolate(settings["working-directory"] ?? "", this.#contexts(env));
    const isSteady = this.#scripts++ === 0 && script === run.repository.world.options.steadyScript;
    const key = JSON.stringify([script, folder, env, run.attempt, this.#checkouts]);
    const code = await this.#runOrPlayBack(isSteady ? key : null, async (onLine) => {
      for (const { write } of this.#checkouts.splice(0)) await write();
      return runInShell([...shell, path], {
        cwd: resolve(this.#workspace, folder),
        env: { ...cleanEnvironment(this.#home), ...env, ...this.#runnerVariables() },
        signal,
        onLine,
      });
    });
    Object.assign(this.#env, this.#readVariables("env"));
    if (code !== 0 && !signal.aborted) this.#log.write(`##[error]Process completed with exit code ${code}.`);
    return code === 0;
  }

  async #runOrPlayBack(
    key: string | null,
    run: (onLine: (line: string) => void) => Promise<number>,
  ): Promise<number> {
    const recorded = key === null ? undefined : recordings.get(key);
    if (recorded) {
      for (const line of recorded.lines) this.#log.output(line.replaceAll(HOME_MARK, this.#home));
      return recorded.code;
    }
    const lines: string[] = [];
    const code = await run((line) => {
      this.#log.output(line);
      lines.push(line.replaceAll(this.#home, HOME_MARK));
    });
    if (key !== null && !this.#signal.aborted) recordings.set(key, { code, lines });
    return code;
  }

  #runnerVariables(): Variables {
    const { run, job } = this.#assignment;
    const facts = {
      ...githubFacts(run),
      job: job.key,
      workspace: this.#workspace,
      event_path: join(this.#temp, "event.json"),
      env: join(this.#temp, "env"),
      output: join(this.#temp, "output"),
      step_summary: join(this.#temp, "summary"),
    };
    const named = Object.entries(facts).map(([name, value]) => [`GITHUB_${name.toUpperCase()}`, value]);
    return { ...Object.fromEntries(named), RUNNER_TEMP: this.#temp };
  }

  /** The `name=value` lines that a step wrote to GITHUB_ENV or GITHUB_OUTPUT. */
  #readVariables(file: "env" | "output"): Variables {
    const lines = readFileSync(join(this.#temp, file), "utf8").matchAll(/^([\w-]+)=(.*)$/gm);
    return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
  }
}
