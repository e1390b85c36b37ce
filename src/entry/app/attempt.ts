import { messageOf } from "../../core/text.ts";
import { GitHubError } from "../../platforms/github/api.ts";
import { InstallationClosed } from "../../platforms/github/installation-client.ts";
import { RateLimited } from "../../platforms/github/patient-client.ts";
import { noteLook } from "./database/pulls.ts";
import type { Claim } from "./database/queue.ts";
import { describeJob, type Job, jobSchema } from "./jobs.ts";
import type { Lease } from "./lease.ts";
import { forgetInstallation, perform } from "./perform.ts";
import type { Services } from "./services.ts";

/** `postponed` goes back to the queue without using up an attempt. */
type Outcome = "done" | "dropped" | "postponed" | "failed" | "given-up";

/** Makes one attempt at a job, and tells the queue how it went. */
export async function attemptJob(
  claim: Claim,
  lease: Lease,
  services: Services,
  isStopping: () => boolean,
): Promise<void> {
  const { log, metrics } = services;
  const { data: job } = jobSchema.safeParse(claim.data);
  if (!job) {
    log.error("A job is in a form that this Lateral does not know. It is left for a newer one.");
    return claim.fail();
  }
  const endTimer = metrics.jobSeconds.startTimer({ kind: job.kind });
  const outcome = await perform(job, lease, services).then(
    (): Outcome => "done",
    (error: unknown) => recover(job, error, claim, services, isStopping() && lease.signal.aborted),
  );
  // Its successor must not start while a request of this attempt can still be sent.
  lease.revoke("The job has ended.");
  endTimer();
  metrics.jobs.inc({ kind: job.kind, outcome });
  if (outcome === "postponed") await services.enqueue([job]);
  await (outcome === "failed" || outcome === "given-up" ? claim.fail() : claim.finish());
}

async function recover(
  job: Job,
  error: unknown,
  claim: Claim,
  services: Services,
  interrupted: boolean,
): Promise<Outcome> {
  const log = services.log.child(describeJob(job));
  const cause = messageOf(error);
  if (interrupted) return "postponed";
  if (error instanceof InstallationClosed && "installationId" in job) {
    if (error.uninstalled) await forgetInstallation(job.installationId, services);
    else log.warn(cause);
    return "dropped";
  }
  // The installation is paused until the limit ends, so its job can wait in the queue.
  if (error instanceof RateLimited && claim.group !== null) {
    log.warn(cause);
    return "postponed";
  }
  if (!claim.isLastAttempt) {
    log.error(`${cause} Trying again later.`);
    return "failed";
  }
  const isRefused = error instanceof GitHubError && error.refusal;
  log.error(`${cause} Giving up until the next ${isRefused ? "event" : "event or sweep"}.`);
  if (isRefused && job.kind === "pull") {
    await noteLook(services.database, job, { head: null, lookedAt: Date.now(), wakeAt: null });
  }
  return "given-up";
}
