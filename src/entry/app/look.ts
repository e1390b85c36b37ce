import { emptyLedger, type Ledger } from "../../core/ledger.ts";
import type { Board } from "../../core/ports.ts";
import { builtInPersonas } from "../../library/built-in-personas.ts";
import { removeScratchRefs } from "../../platforms/github/sweep.ts";
import { openRound } from "../../triage/rounds.ts";
import { tick } from "../../triage/tick.ts";
import { appliedIdeas } from "./applied.ts";
import { storedFlakes } from "./database/flakes.ts";
import { lastLooks, noteLook } from "./database/pulls.ts";
import { describeJob, type JobOf } from "./jobs.ts";
import type { Lease } from "./lease.ts";
import type { Services } from "./services.ts";

const OUTAGE_PAUSES_MS = [60_000, 5 * 60_000, 20 * 60_000];
const personas = builtInPersonas();
export const PERSONA_NAMES: string[] = personas.map(({ name }) => name);

/** Runs the engine once on a pull request, and notes when to look again. */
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
  const board = watched(ports.board, (before, after) => metrics.countProgress(before, after));

  const { wakeAt } = await tick({
    ...ports,
    board,
    lab: null,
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
    onWarning: (message) => log.warn(message),
  });

  if (job.hasRefs && openRound(board.latest()) === null) {
    const settings = await ports.subject.config();
    if (!(settings.ok && settings.config.mode === "dry-run")) await removeScratchRefs(api, number);
  }

  const { head } = await ports.subject.pullRequest();
  const previous = (await lastLooks(database, repositoryId, [number])).get(number)?.head;
  const applied =
    previous && previous !== head ? await appliedIdeas(board.latest(), previous, head, ports.reader) : [];
  const isDue = wakeAt !== null && wakeAt <= Date.now();
  if (isDue) await services.enqueue([job]);
  await noteLook(database, job, { head, lookedAt, wakeAt: isDue ? null : wakeAt });
  for (const idea of applied) metrics.countIdea(idea, "applied");
}

function watched(
  board: Board,
  onSaved: (before: Ledger, after: Ledger) => void,
): Board & { latest(): Ledger } {
  let latest = emptyLedger();
  return {
    room: board.room,
    latest: () => latest,
    async load() {
      const loaded = await board.load();
      latest = loaded.ledger;
      return loaded;
    },
    async save(ledger, report) {
      await board.save(ledger, report);
      onSaved(latest, ledger);
      latest = ledger;
    },
    wasEverPosted: () => board.wasEverPosted(),
    acknowledge: (request) => board.acknowledge(request),
    suggest: board.suggest?.bind(board),
  };
}
