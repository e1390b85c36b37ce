import { NotYet } from "../../platforms/github/api.ts";
import { pullsWithHead } from "../../platforms/github/other-ci.ts";
import { findForkPulls } from "../../platforms/github/pull.ts";
import { deleteInstallation } from "./database/installations.ts";
import { lastLooks, noteLook } from "./database/pulls.ts";
import { addRepository } from "./database/repositories.ts";
import type { Job } from "./jobs.ts";
import type { Lease } from "./lease.ts";
import { look } from "./look.ts";
import type { Services } from "./services.ts";
import { servesOwner } from "./settings.ts";
import { sweepAll, sweepInstallation, sweepRepository } from "./sweep.ts";

export async function perform(job: Job, lease: Lease, services: Services): Promise<void> {
  if ("repo" in job) {
    // The allow-list may have changed since the job was stored.
    if (!servesOwner(services.settings, job.owner)) return;
    await addRepository(services.database, job);
  }
  switch (job.kind) {
    case "pull":
      return look(job, lease, services).catch(async (error: unknown) => {
        if (!(error instanceof NotYet)) throw error;
        const { database } = services;
        const head =
          (await lastLooks(database, job.repositoryId, [job.number])).get(job.number)?.head ?? null;
        await noteLook(database, job, { head, lookedAt: Date.now(), wakeAt: error.retryAt });
      });
    case "fork-run":
    case "commit": {
      const { installationId, repositoryId, owner, repo } = job;
      const api = await services.clients.api(job, lease);
      const numbers = await ("fork" in job ? findForkPulls(api, job.fork) : pullsWithHead(api, job.sha));
      return services.enqueue(
        numbers.map((number) => ({ kind: "pull", installationId, repositoryId, owner, repo, number })),
      );
    }
    case "sweep":
      return sweepAll(lease, services);
    case "sweep-installation":
      return sweepInstallation(job, lease, services);
    case "sweep-repository":
      return sweepRepository(job, lease, services);
    case "uninstall":
      return forgetInstallation(job.installationId, services);
  }
}

/** A late event or a running job may store a row again. Its next request finds the App gone, and ends up here. */
export async function forgetInstallation(id: number, { database, queue, log }: Services): Promise<void> {
  await queue.dropGroup(String(id));
  await deleteInstallation(database, id);
  log.info({ installation: id }, "The App was uninstalled, and the installation's data is deleted.");
}
