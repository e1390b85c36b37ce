import { unique } from "../../core/text.ts";
import { activitySince } from "../../platforms/github/activity.ts";
import { listInstallations, listRepositories } from "../../platforms/github/installations.ts";
import { ROUNDS_MS, withScratchRefs, withUnfinishedComments } from "../../platforms/github/sweep.ts";
import { knownInstallations } from "./database/installations.ts";
import { type Look, lastLooks } from "./database/pulls.ts";
import { keepOnlyRepositories, lastSweep, noteSweep } from "./database/repositories.ts";
import type { Job, JobOf } from "./jobs.ts";
import type { Lease } from "./lease.ts";
import type { Services } from "./services.ts";
import { servesOwner } from "./settings.ts";

/** A run that began this long before the last sweep may have ended after it. */
const OVERLAP_MS = 24 * 3_600_000;
/** GitHub's times are whole seconds by another clock, and its lists can lag behind them. */
const MARGIN_MS = { least: 2_000, most: 60_000 };
/** The rest of an installation's hourly requests is kept for events. */
const QUOTA_FOR_EVENTS = 1_000;

export async function sweepAll(
  lease: Lease,
  { clients, database, settings, enqueue }: Services,
): Promise<void> {
  const listed = await listInstallations(await clients.asApp(lease));
  const live = listed.filter(
    ({ account, suspended_at }) => !suspended_at && (!account?.login || servesOwner(settings, account.login)),
  );
  // A list that shifts between pages can miss one. Asking for its token shows whether it is really gone.
  const unlisted = (await knownInstallations(database)).filter(
    (known) => !listed.some(({ id }) => id === known),
  );
  const ids = [...live.map(({ id }) => id), ...unlisted];
  await enqueue(ids.map((installationId) => ({ kind: "sweep-installation", installationId })));
}

export async function sweepInstallation(
  { installationId }: JobOf<"sweep-installation">,
  lease: Lease,
  { clients, database, enqueue }: Services,
): Promise<void> {
  clients.quotas.delete(installationId);
  const listed = await listRepositories(await clients.asInstallation(installationId, lease));
  await keepOnlyRepositories(
    database,
    installationId,
    listed.map(({ id }) => id),
  );
  await enqueue(
    listed
      .filter(({ archived }) => !archived)
      .map(({ id, owner, name }) => ({
        kind: "sweep-repository",
        installationId,
        repositoryId: id,
        owner: owner.login,
        repo: name,
      })),
  );
}

/** Asks for a look at each pull request that has news since its last one, a round that nobody waits on, or refs. */
export async function sweepRepository(
  job: JobOf<"sweep-repository">,
  lease: Lease,
  services: Services,
): Promise<void> {
  const { clients, database, settings } = services;
  const now = Date.now();
  // An ETag dies with its token, every hour, so even lists that have not changed can use up the quota.
  // What is missed now is not lost: the next sweep reaches back to the last one that was completed.
  const isShort = (): boolean =>
    (clients.quotas.get(job.installationId)?.remaining ?? Infinity) < QUOTA_FOR_EVENTS;
  if (isShort()) return;
  const sweptAt = await lastSweep(database, job.repositoryId);
  const api = await clients.api(job, lease);
  const { latest, lastChange } = await activitySince(
    api,
    Math.max(now - ROUNDS_MS, (sweptAt ?? now) - OVERLAP_MS),
  );
  clients.quotas.set(job.installationId, api.quota);
  if (isShort()) return;

  // A round edits its comment, which counts as a change to the pull request.
  const mayHaveRounds = lastChange !== null && (sweptAt === null || lastChange > sweptAt - ROUNDS_MS);
  const unfinished = mayHaveRounds
    ? await withUnfinishedComments(api, await clients.ownLogin(lease), now)
    : [];
  const withRefs = mayHaveRounds ? await withScratchRefs(api) : [];

  const numbers = unique([...latest.keys(), ...unfinished, ...withRefs]);
  const looks = await lastLooks(database, job.repositoryId, numbers);
  const margin = Math.min(MARGIN_MS.most, Math.max(MARGIN_MS.least, settings.LATERAL_SWEEP_SECONDS * 500));
  const isDue = (number: number, look: Look | undefined): boolean =>
    !look ||
    (latest.get(number) ?? 0) + margin > look.lookedAt ||
    (look.wakeAt === null && (unfinished.includes(number) || withRefs.includes(number)));
  await services.enqueue(
    numbers
      .filter((number) => isDue(number, looks.get(number)))
      .map((number): Job => ({ ...job, kind: "pull", number, hasRefs: withRefs.includes(number) })),
  );
  await noteSweep(database, job.repositoryId, now);
}
