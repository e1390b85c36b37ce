import { isSuggestion } from "../../src/core/round.ts";
import type { Ledger } from "../../src/triage/ledger.ts";
import { decodeLedger } from "../../src/triage/ledger-block.ts";
import { openRound } from "../../src/triage/rounds.ts";
import type { PullRequest, RecordedRequest, Run } from "../stand-in/index.ts";

/** What Lateral has left on one pull request, read from GitHub's own state. */
export interface Traces {
  comments: number;
  reviewComments: number;
  /** Whether the reaction that remembers the comment is there. */
  remembered: boolean;
  ledger: Ledger | null;
  roundEnded: boolean;
  verifiedIdeas: number;
  scratchRefs: string[];
  dispatches: number;
  /** Dispatches whose key an earlier one had. */
  duplicateDispatches: number;
  reruns: number;
  /** For each of its jobs whose log was downloaded, how often. */
  logDownloads: number[];
}

export class Traffic {
  requests = 0;
  notModified = 0;
  readonly byRoute: Record<string, number> = {};
  readonly downloadsOfJob = new Map<number, number>();

  readonly count = ({ route, path, status }: RecordedRequest): void => {
    this.requests += 1;
    if (status === 304) this.notModified += 1;
    this.byRoute[route] = (this.byRoute[route] ?? 0) + 1;
    const job = status === 302 && Number(/\/jobs\/(\d+)\/logs$/.exec(path)?.[1]);
    if (job) this.downloadsOfJob.set(job, (this.downloadsOfJob.get(job) ?? 0) + 1);
  };
}

export const NO_TRACES: Traces = {
  comments: 0,
  reviewComments: 0,
  remembered: false,
  ledger: null,
  roundEnded: false,
  verifiedIdeas: 0,
  scratchRefs: [],
  dispatches: 0,
  duplicateDispatches: 0,
  reruns: 0,
  logDownloads: [],
};

export function tracesOn(pull: PullRequest, traffic: Traffic): Traces {
  const { git, runs, world } = pull.repository;
  const isOwn = ({ user }: { user: string }) => user === world.app.login;
  const comments = pull.comments.filter(isOwn);
  const block = comments[0] && decodeLedger(comments[0].body);
  const ledger = block?.kind === "ledger" ? block.ledger : null;
  // The gate workflow is given a key, and `gate: dispatch` has a branch for each run.
  const keyOf = ({ inputs, headBranch }: Run) => String(inputs.key ?? headBranch);
  const scratch = `lateral/pr-${pull.number}/`;
  const gateRuns = runs.filter((run) =>
    [`pr${pull.number}-`, scratch].some((start) => keyOf(run).startsWith(start)),
  );
  const ciRuns = runs.filter(({ headBranch }) => headBranch === pull.branch);
  return {
    comments: comments.length,
    reviewComments: pull.reviewComments.filter(isOwn).length,
    remembered: pull.reactions.some((reaction) => isOwn(reaction) && reaction.content === "eyes"),
    ledger,
    roundEnded: ledger !== null && ledger.rounds.length > 0 && openRound(ledger) === null,
    verifiedIdeas: ledger?.candidates.filter(isSuggestion).length ?? 0,
    scratchRefs: [...git.refs(`refs/${scratch}`), ...git.refs(`refs/heads/${scratch}`)].map(({ ref }) => ref),
    dispatches: gateRuns.length,
    duplicateDispatches: gateRuns.length - new Set(gateRuns.map(keyOf)).size,
    reruns: ciRuns.reduce((sum, { attempt }) => sum + attempt - 1, 0),
    logDownloads: [...ciRuns, ...gateRuns]
      .flatMap(({ jobs }) => jobs)
      .flatMap(({ id }) => traffic.downloadsOfJob.get(id) ?? []),
  };
}
