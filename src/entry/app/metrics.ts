import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { CandidateEntry, Ledger } from "../../triage/ledger.ts";
import type { QueueStats } from "./database/queue.ts";

type Stage = "proposed" | "verified" | "applied";

/** What one process has done since it started. No label takes its value from a repository. */
export class Metrics {
  readonly registry: Registry = new Registry();
  readonly webhooks = this.#counter("webhooks", "Webhook requests, by the status of the answer.", ["status"]);
  readonly jobs = this.#counter("jobs", "Attempts at jobs: done, postponed, dropped, failed or given-up.", [
    "kind",
    "outcome",
  ]);
  readonly directives = this.#counter("directives", "Decisions about pull requests.", ["directive"]);
  readonly tokens = this.#counter("tokens", "Tokens sent to the model and received from it.", ["direction"]);
  readonly refusals = this.#counter("budget_refusals", "Model requests that a daily budget stopped.", [
    "budget",
  ]);
  readonly #verdicts = this.#counter("verdicts", "The gate's verdicts on patches.", ["verdict"]);
  readonly #patches = this.#counter("ideas", "Patches that were proposed, verified and applied.", [
    "persona",
    "stage",
  ]);
  readonly jobSeconds: Histogram<"kind"> = new Histogram({
    name: "lateral_job_duration_seconds",
    help: "How long attempts at jobs took.",
    labelNames: ["kind"],
    buckets: [0.1, 0.5, 2, 10, 60, 300, 1_200],
    registers: [this.registry],
  });
  readonly #queued = this.#gauge("queue_jobs", "Ready, active, retrying and failed jobs of all processes.", [
    "state",
  ]);
  readonly #queueAge = this.#gauge("queue_age_seconds", "How long the oldest ready job has waited.", []);
  readonly #databaseUp = this.#gauge("database_up", "Whether the database answered this scrape.", []);
  readonly #builtInPersonas: string[];

  constructor(builtInPersonas: string[]) {
    this.#builtInPersonas = builtInPersonas;
  }

  /** Counts what a saved ledger holds and the one before it did not, so that a repeated look counts nothing. */
  countProgress(before: Ledger, after: Ledger): void {
    for (const candidate of after.candidates) {
      const known = before.candidates.find(({ key }) => key === candidate.key);
      const joined = candidate.personas.filter((name) => !known?.personas.includes(name));
      const isJudgedNow = candidate.verdict !== null && candidate.verdict.kind !== known?.verdict?.kind;
      this.countPatch({ personas: joined }, "proposed");
      if (candidate.verdict && isJudgedNow) this.#verdicts.inc({ verdict: candidate.verdict.kind });
      if (candidate.verdict?.kind === "verified")
        this.countPatch(isJudgedNow ? candidate : { personas: joined }, "verified");
    }
  }

  countPatch({ personas }: Pick<CandidateEntry, "personas">, stage: Stage): void {
    for (const name of personas) {
      this.#patches.inc({ persona: this.#builtInPersonas.includes(name) ? name : "custom", stage });
    }
  }

  /** `stats` is null when the database did not answer. */
  render(stats: QueueStats | null): Promise<string> {
    this.#databaseUp.set(stats ? 1 : 0);
    if (stats) {
      const { oldestSeconds, ...counts } = stats;
      this.#queueAge.set(oldestSeconds);
      for (const [state, count] of Object.entries(counts)) this.#queued.set({ state }, count);
    }
    return this.registry.metrics();
  }

  #counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `lateral_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  #gauge<Label extends string>(name: string, help: string, labelNames: Label[]): Gauge<Label> {
    return new Gauge({ name: `lateral_${name}`, help, labelNames, registers: [this.registry] });
  }
}
