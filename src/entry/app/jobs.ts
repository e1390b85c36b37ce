import { z } from "zod";
import type { Entry } from "./database/queue.ts";

const installation = { installationId: z.number() };
const repository = { ...installation, repositoryId: z.number(), owner: z.string(), repo: z.string() };

/** Jobs outlive a release, so a kind or a field is only ever added. */
export const jobSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("pull"), ...repository, number: z.number(), hasRefs: z.boolean().optional() }),
  z.object({
    kind: z.literal("fork-run"),
    ...repository,
    fork: z.object({ owner: z.string(), branch: z.string(), repositoryId: z.number() }),
  }),
  z.object({ kind: z.literal("commit"), ...repository, sha: z.string() }),
  z.object({ kind: z.literal("sweep") }),
  z.object({ kind: z.literal("sweep-installation"), ...installation }),
  z.object({ kind: z.literal("sweep-repository"), ...repository }),
  z.object({ kind: z.literal("uninstall"), ...installation }),
]);

export type Job = z.infer<typeof jobSchema>;
export type JobOf<Kind extends Job["kind"]> = Extract<Job, { kind: Kind }>;

export function entryOf(job: Job): Entry {
  // An uninstall must not wait for its installation's turn.
  const group = job.kind === "sweep" || job.kind === "uninstall" ? null : String(job.installationId);
  return { key: `${job.kind} ${subjectOf(job)}`, group, background: job.kind.startsWith("sweep"), data: job };
}

/** What a log line says about a job. */
export function describeJob(job: Job): Record<string, string | number> {
  const name = "repo" in job ? `${job.owner}/${job.repo}` : null;
  return {
    job: job.kind,
    ...("installationId" in job ? { installation: job.installationId } : {}),
    ...(job.kind === "pull" ? { pull: `${name}#${job.number}` } : name ? { repository: name } : {}),
  };
}

function subjectOf(job: Job): string {
  switch (job.kind) {
    case "pull":
      return `${job.repositoryId}#${job.number}`;
    case "fork-run":
      return `${job.repositoryId} ${job.fork.repositoryId} ${job.fork.branch}`;
    case "commit":
      return `${job.repositoryId} ${job.sha}`;
    case "sweep":
      return "all";
    case "sweep-repository":
      return String(job.repositoryId);
    case "sweep-installation":
    case "uninstall":
      return String(job.installationId);
  }
}
