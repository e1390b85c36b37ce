import type { FileChange, FileDiff } from "../core/change.ts";
import type { FinishedRun } from "../core/evidence.ts";
import type { Baseline, Target, Tree, Verdict } from "../core/ledger.ts";
import type { Lab, RepoReader } from "../core/ports.ts";
import { unique } from "../core/text.ts";
import { judgeControl, ranItsTests, targetOf, withGreenCount } from "../gate/baseline.ts";
import { passesNeeded, REDS_NEEDED } from "../gate/luck.ts";
import { caveatsOn, objectTo, reasonAfter } from "../gate/objections.ts";
import { judgePatch } from "../gate/policy/judge.ts";
import { readFailingTests } from "./dossier.ts";

export interface PatchVerdict {
  verdict: Verdict["kind"];
  reason: string;
  caveats: string[];
}

export interface GateSetting {
  tree: Tree;
  reader: RepoReader;
  lab: Lab;
  protectedPaths: string[];
  onStep(step: string): void;
}

/** Takes one patch through the gate's four steps, and waits for each. */
export async function gatePatch(changes: FileChange[], setting: GateSetting): Promise<PatchVerdict> {
  const { tree, reader, lab, protectedPaths, onStep } = setting;
  const refuse = (verdict: Verdict["kind"], reason: string): PatchVerdict => ({
    verdict,
    reason,
    caveats: [],
  });
  const diff = (await reader.diff(tree.base, tree.commit)) ?? [];
  const input = { changes, pullRequest: diff, protectedPaths };
  const early = judgePatch(input);
  if (!early.allowed) return refuse("rejected", early.reason);
  const [blindSpot] = lab.blindSpots(changes.map(({ path }) => path));
  if (blindSpot) return refuse("inconclusive", blindSpot);

  onStep("Control: running the command without the patch.");
  const control = await lab.run(tree.commit, [], []);
  const failed = control.jobs.filter(({ result }) => result === "failed");
  const target = targetOf(failed, []);
  const result = judgeControl(target, control);
  if (!result.faithful) {
    return refuse(
      "inconclusive",
      "The command passes without the patch, so a pass with it would prove nothing.",
    );
  }
  // Only now is it known which tests fail, and so whether the patch is tailored to them.
  const policy = judgePatch({ ...input, tests: await readFailingTests(reader, tree.commit, failed) });
  if (!policy.allowed) return refuse("rejected", policy.reason);

  const baseline = await withBaseCount(result.baseline, control, diff, setting);
  const outcome = await tryUntilSure(changes, target, baseline, setting);
  return {
    ...outcome,
    caveats: outcome.verdict === "verified" ? unique([...policy.caveats, ...outcome.caveats]) : [],
  };
}

async function withBaseCount(
  baseline: Baseline,
  control: FinishedRun,
  diff: FileDiff[],
  { lab, tree }: GateSetting,
): Promise<Baseline> {
  if (diff.length === 0 || baseline.tests.length > 0 || control.jobs.every(ranItsTests)) return baseline;
  const [job] = (await lab.run(tree.base, [], [])).jobs;
  return job?.result === "passed"
    ? withGreenCount(baseline, job.name, job.reading?.tests ?? null, diff)
    : baseline;
}

async function tryUntilSure(
  changes: FileChange[],
  target: Target,
  baseline: Baseline,
  { lab, tree, onStep }: GateSetting,
): Promise<PatchVerdict> {
  const steadiness = { red: 1, other: 0, wavered: false };
  const trial = (): Promise<FinishedRun> => lab.run(tree.commit, changes, baseline.tests);
  const repeatControl = async (): Promise<void> => {
    steadiness[judgeControl(target, await lab.run(tree.commit, [], [])).faithful ? "red" : "other"] += 1;
  };

  onStep("Trial: running it with the patch.");
  let run = await trial();
  for (let passes = 1; ; passes++) {
    const objection = objectTo(run, baseline);
    if (objection) {
      return { verdict: objection.kind, reason: reasonAfter(passes - 1, objection), caveats: [] };
    }
    if (passes >= passesNeeded(target, steadiness, 1)) {
      const without = `${steadiness.red} of ${steadiness.red + steadiness.other} runs failed the same way without it`;
      return {
        verdict: "verified",
        reason: `It passed ${passes} runs in a row, and ${without}.`,
        caveats: caveatsOn(run, baseline),
      };
    }
    if (passes === 1) onStep("Confirmation: running it again, with and without the patch.");
    const controls = passes === 1 ? Array.from({ length: REDS_NEEDED - 1 }, repeatControl) : [];
    [run] = await Promise.all([trial(), ...controls]);
  }
}
