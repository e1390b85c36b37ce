import type { FileChange } from "../../core/change.ts";
import { isTestPath } from "../../core/paths.ts";
import { isLocal } from "../../core/ports.ts";
import type { Candidate, Review } from "../../core/round.ts";
import { listSome } from "../../core/text.ts";
import { applyEdits } from "../../personas/edits.ts";
import { ranItsTests } from "../baseline.ts";
import type { Gate } from "../gate.ts";
import { pollRun, startRun } from "../runs.ts";
import { settle } from "../verdict.ts";

export function withReview(candidate: Candidate, change: Partial<Review>, ...caveats: string[]): Candidate {
  const review = candidate.review && { ...candidate.review, trial: null, ...change };
  return { ...candidate, review, caveats: [...candidate.caveats, ...caveats] };
}

/**
 * Runs the failing test with the reviewer's other inputs on the patch, and if that fails, on the base. A model
 * can write a wrong test, so a failed probe is a veto only where the base shows that it is right.
 */
export async function advanceProbe(
  candidate: Candidate,
  review: Review,
  part: FileChange[],
  gate: Gate,
): Promise<Candidate> {
  const onBase = review.state === "probing-base";
  const names = listSome(
    review.failed.map((test) => `\`${test}\``),
    2,
  );
  const unproven = (): Candidate =>
    onBase
      ? withReview(
          candidate,
          { state: "read" },
          `The reviewer gave ${names} other inputs, and it failed with this patch. The base cannot show whether the reviewer was right.`,
        )
      : withReview(candidate, { state: "read" });
  const { checks } = gate.round.target;

  if (!review.trial) {
    const { round, rules, task } = gate;
    const isBarred = isLocal(gate.checks) && gate.checks.barsModels !== undefined;
    const mayRun = !isBarred && round.usage.trials < rules.limits.trialsPerRound;
    const changes = mayRun && (await (onBase ? probeOnBase : probeOnPatch)(review, part, gate));
    if (!changes) return unproven();
    const commit = onBase ? task.tree.base : task.tree.commit;
    const started = await startRun(gate, `${candidate.key}-${review.state}`, { commit, changes, checks });
    if ("problem" in started) return unproven();
    if (!onBase) gate.onEvent({ type: "probe", title: candidate.title });
    return withReview(candidate, started);
  }

  const polled = await pollRun(gate, review.trial, { checks, tests: [] });
  if (polled === null) return candidate;
  if ("problem" in polled) return unproven();
  const { jobs, url } = polled.run;
  const red = jobs.filter(({ result }) => result === "failed");
  // A probe that does not build, or that a linter objects to, says nothing.
  const isTelling =
    jobs.some(({ result }) => result !== "skipped") &&
    jobs.every(({ result }) => result !== "cancelled") &&
    red.every(ranItsTests);
  const failed = red.flatMap(({ reading }) => reading?.failures.flatMap(({ test }) => test ?? []) ?? []);
  if (!isTelling || (red.length > 0 && failed.length === 0)) return unproven();
  if (!onBase) {
    if (red.length === 0) return withReview(candidate, { state: "probed" });
    const next = { ...review, state: "probing-base" as const, trial: null, failed: failed.slice(0, 10) };
    return advanceProbe(withReview(candidate, next), next, part, gate);
  }
  if (review.failed.every((test) => failed.includes(test))) return unproven();
  const reason = `The reviewer gave ${names} other inputs. The base passes with them, and this patch does not.`;
  return settle(candidate, { kind: "rejected", reason, url });
}

async function probeOnPatch(
  { probe }: Review,
  part: FileChange[],
  { reader, task }: Gate,
): Promise<FileChange[] | null> {
  const edited = await applyEdits(probe, async (path) => {
    const change = part.find((one) => one.path === path);
    return change?.after
      ? { ...change, kind: "text", text: change.after }
      : reader.read(task.tree.commit, path);
  });
  return edited.ok ? [...new Map([...part, ...edited.changes].map((one) => [one.path, one])).values()] : null;
}

/** A test file goes to the base whole. A source file with tests inside would take the change along, so there the edits must apply. */
async function probeOnBase(review: Review, part: FileChange[], gate: Gate): Promise<FileChange[] | null> {
  const paths = review.probe.map(({ path }) => path);
  if (paths.every(isTestPath))
    return (await probeOnPatch(review, part, gate))?.filter(({ path }) => paths.includes(path)) ?? null;
  const edited = await applyEdits(review.probe, (path) => gate.reader.read(gate.task.tree.base, path));
  return edited.ok ? edited.changes : null;
}
