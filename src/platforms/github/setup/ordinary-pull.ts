import { conditionOf, known, type Lookup, partOf, type Term } from "../workflows/expression.ts";
import type { CiEvent } from "./workflows.ts";

export const TRIAL_COMMIT: Term = { code: "inputs.sha" };
const HEAD_BRANCH = "lateral-trial";
const DEFAULT_BRANCH: Term = { code: "github.event.repository.default_branch" };
const DEFAULT_BRANCH_TIP: Term = { code: "github.sha" };
const AUTHOR = { login: "contributor", type: "User" };

/** A pull request that is ready for review, has no labels, and comes from a colleague's branch. */
const PULL_REQUEST = {
  state: "open",
  draft: false,
  merged: false,
  labels: [],
  user: AUTHOR,
  author_association: "MEMBER",
  head: { ref: HEAD_BRANCH, repo: { fork: false } },
};

const typical = (value: unknown, shownAs: string): Term => ({ ...known(value), shownAs });

const ALWAYS: Record<string, Term> = {
  sha: TRIAL_COMMIT,
  "event.after": TRIAL_COMMIT,
  "event.before": DEFAULT_BRANCH_TIP,
  actor: typical(AUTHOR.login, "github.actor"),
  triggering_actor: typical(AUTHOR.login, "github.triggering_actor"),
  ref_protected: known(false),
  ref_type: known("branch"),
};

const FACTS: Record<CiEvent, Record<string, Term>> = {
  push: {
    ...ALWAYS,
    event_name: known("push"),
    ref: typical(`refs/heads/${HEAD_BRANCH}`, "github.ref"),
    ref_name: typical(HEAD_BRANCH, "github.ref_name"),
  },
  pull_request: {
    ...ALWAYS,
    event_name: known("pull_request"),
    ref: typical("refs/pull/1/merge", "github.ref"),
    ref_name: typical("1/merge", "github.ref_name"),
    head_ref: known(HEAD_BRANCH),
    base_ref: DEFAULT_BRANCH,
    "event.action": known("synchronize"),
    // Any number would name somebody's pull request, so steps are given none.
    "event.number": typical(1, "github.event.number"),
    "event.pull_request.number": typical(1, "github.event.number"),
    "event.pull_request.commits": known(1),
    "event.pull_request.changed_files": known(1),
    "event.pull_request.head.sha": TRIAL_COMMIT,
    "event.pull_request.merge_commit_sha": TRIAL_COMMIT,
    "event.pull_request.base.sha": DEFAULT_BRANCH_TIP,
    "event.pull_request.base.ref": DEFAULT_BRANCH,
  },
};

/** A condition as it is for a pull request from a fork. */
export function forkCondition(condition: unknown, lookup: Lookup): Term {
  const asFork: Lookup = (path) => {
    const [, field] = /^github\.event\.pull_request\.head\.repo\.(.+)$/.exec(path.join(".")) ?? [];
    return field ? known(field === "fork" || "a fork") : lookup(path);
  };
  // This repository's name is known only at run time, but it is never the fork's.
  const settled = conditionOf(condition, asFork).code.replace(
    /'a fork' ([!=])= github\.[\w.]{1,60}|github\.[\w.]{1,60} ([!=])= 'a fork'/g,
    (_, first, second) => String((first ?? second) === "!"),
  );
  return conditionOf(settled, () => undefined);
}

/** What a path in the `github` context is for an ordinary pull request, where the gate's own run would differ. */
export function githubFact(path: string[], event: CiEvent): Term | undefined {
  const name = path.join(".");
  if (Object.hasOwn(FACTS[event], name)) return FACTS[event][name];
  if (!name.startsWith("event.") || /^event\.(?:repository|sender|organization)\b/.test(name))
    return undefined;
  if (event === "push") return known(null);
  const [, field] = /^event\.pull_request\.(?:head|base)\.repo\.(?!fork$)(.+)$/.exec(name) ?? [];
  if (field === "full_name") return { code: "github.repository" };
  if (field === "owner.login") return { code: "github.repository_owner" };
  if (field) return { code: `github.event.repository.${field}` };
  return known(partOf({ event: { pull_request: PULL_REQUEST } }, path));
}
