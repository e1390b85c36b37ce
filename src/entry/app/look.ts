import { builtInPersonas } from "../../library/built-in-personas.ts";
import { removeScratchRefs } from "../../platforms/github/sweep.ts";
import { openRound } from "../../triage/rounds.ts";
import { tick } from "../../triage/tick.ts";
import { appliedSuggestions } from "./applied.ts";
import { storedFlakes } from "./database/flakes.ts";
import { lastLooks, noteLook } from "./database/pulls.ts";
import { describeJob, type JobOf } from "./jobs.ts";
import type { Lease } from "./lease.ts";
import type { Services } from "./services.ts";

const OUTAGE_PAUSES_MS = [60_000, 5 * 60_000, 20 * 60_000];
const personas = builtInPersonas();
export const PERSONA_NAMES: string[] = personas.map(({ name }) => name);

/** Runs one tick on a pull request, and notes when to look again. */
export async function look(job: JobOf<"pull">, lease: Lease, services: Services): Promise<void> {
  const { database, clients, metrics } = services;
  const { repositoryId, number } = job;
  const log = services.log.child(describeJob(job));
  const lookedAt = Date.now();
  const api = await clients.api(job, lease);
  const self = { login: await clients.ownLogin(lease), personas: PERSONA_NAMES };
  const memory = {
    readings: services.readings.of(repositoryId),
    flakes: storedFlakes(database, repositoryId),
  };
  const ports = clients.connector.ports(api, number, self, memory);

  const { wakeAt, facts, config } = await tick({
    ...ports,
    workspace: null,
    model: services.budget?.modelFor(job, lease.signal) ?? null,
    personas,
    experiments: true,
    outagePausesMs: OUTAGE_PAUSES_MS,
    now: Date.now,
    onDecision({ directive, reason }, { pullRequest }) {
      metrics.directives.inc({ directive });
      log.info(
        { head: pullRequest.head, directive, reason },
        `${directive} ${job.owner}/${job.repo}#${number}`,
      );
    },
    onEvent: (event) =>
      event.type === "warning" ? log.warn(event.message) : log.debug({ event }, event.type),
    onSaved: (before, after) => metrics.countProgress(before, after),
  });

  if (job.hasRefs && openRound(facts.ledger) === null && config.mode !== "dry-run")
    await removeScratchRefs(api, number);

  const { head } = facts.pullRequest;
  const previous = (await lastLooks(database, repositoryId, [number])).get(number)?.head;
  const applied =
    previous && previous !== head ? await appliedSuggestions(facts.ledger, previous, head, ports.reader) : [];
  const isDue = wakeAt !== null && wakeAt <= Date.now();
  if (isDue) await services.enqueue([job]);
  await noteLook(database, job, { head, lookedAt, wakeAt: isDue ? null : wakeAt });
  for (const suggestion of applied) metrics.countPatch(suggestion, "applied");
}
