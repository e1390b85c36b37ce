import { z } from "zod";
import type { Sha } from "../../../core/history.ts";
import { FULL_SHA, oneLine } from "../../../core/text.ts";
import type { PullRequest } from "../../../triage/ports.ts";

/** Under these, the code in the checkout has no more rights than its author. A new event is refused until it is known. */
const SAFE_EVENTS = [
  "pull_request",
  "push",
  "merge_group",
  "schedule",
  "workflow_dispatch",
  "create",
  "release",
];

const sha = z.string().regex(FULL_SHA);
const side = z.object({ sha, ref: z.string(), repo: z.object({ id: z.number() }).nullish() });
const pullSchema = z.object({
  pull_request: z.object({
    number: z.number(),
    title: z.string().default(""),
    body: z.string().nullish(),
    head: side,
    base: side,
  }),
});
const pushSchema = z.object({
  ref: z.string().catch(""),
  before: sha.catch(""),
  head_commit: z.object({ message: z.string() }).catch({ message: "" }),
  repository: z.object({ default_branch: z.string() }).catch({ default_branch: "main" }),
});

/** The change that the job was testing, as its event describes it. */
export interface TestedChange {
  head: Sha;
  baseName: string;
  title: string;
  description: string;
  pullRequest: PullRequest | null;
  /** What the change is compared with: a branch, or for a push to the default branch, the commit before it. */
  comparedWith: string;
}

export function refusalOf(event: string): string | null {
  return SAFE_EVENTS.includes(event)
    ? null
    : `Lateral does not run \`command\` under \`${event}\`, where a pull request's code would run beside this repository's secrets and write token. Move this step to a job that runs on \`pull_request\`, or leave out \`command\` to use the triage workflow, which runs no such code.`;
}

export function pullRequestOf(event: { name: string; payload: unknown }): TestedChange | null {
  const pull = event.name === "pull_request" ? pullSchema.safeParse(event.payload).data?.pull_request : null;
  if (!pull) return null;
  const { number, title, body, head, base } = pull;
  const facts = { title, description: body ?? "", head: head.sha };
  const fromStranger = head.repo?.id !== base.repo?.id;
  return {
    ...facts,
    baseName: base.ref,
    comparedWith: base.ref,
    pullRequest: { ...facts, number, baseBranch: base.ref, open: true, draft: false, fromStranger },
  };
}

export function commitOf(payload: unknown, head: Sha): TestedChange {
  const { ref, before, head_commit, repository } = pushSchema.parse(
    typeof payload === "object" ? { ...payload } : {},
  );
  const baseName = repository.default_branch;
  const [subject = "", ...rest] = head_commit.message.split("\n");
  return {
    head,
    baseName,
    title: oneLine(subject, 200),
    description: rest.join("\n").trim(),
    comparedWith: ref === `refs/heads/${baseName}` && /[^0]/.test(before) ? before : baseName,
    pullRequest: null,
  };
}
