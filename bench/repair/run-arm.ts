import type { Config } from "../../src/core/config.ts";
import { historyOf } from "../../src/core/history.ts";
import { once } from "../../src/core/memo.ts";
import type { Model } from "../../src/core/model.ts";
import { type Candidate, isSuggestion, type Round } from "../../src/core/round.ts";
import { ranked } from "../../src/gate/ranking.ts";
import { localRound } from "../../src/library/local-round.ts";
import { completeRound } from "../../src/round/advance.ts";
import { localLogs } from "../../src/workspace/check-runner.ts";
import type { Arm } from "./arms.ts";
import { judgeFix } from "./build-case.ts";
import { inOneContext } from "./one-context.ts";
import type { Idea, Measurement } from "./results.ts";
import type { Draw } from "./samples.ts";
import type { Stage } from "./stage.ts";

/** Plays one round, and holds what it suggests against the hidden tests. Throws if the round was not a fair one. */
export async function runArm(
  arm: Arm,
  stage: Stage,
  config: Config,
  draw: Draw | null,
): Promise<Measurement> {
  const startedAt = performance.now();
  const round = await playRound(arm, stage, config, draw?.model ?? null);
  const reused = draw?.reused() ?? { replies: 0, seconds: 0 };
  const seconds = (performance.now() - startedAt) / 1_000 + reused.seconds;

  if (!round.baseline)
    throw new Error(`The control did not reproduce the failure. ${round.end?.reason ?? ""}`);
  const silence = round.outage ?? round.attempts.find(({ outcome }) => outcome === "unanswered");
  if (silence) throw new Error(`The model did not answer. ${silence.detail}`);

  const ideas: Idea[] = [];
  const turnedDown = round.candidates.filter((candidate) => !isSuggestion(candidate));
  for (const candidate of [...ranked(round.candidates.filter(isSuggestion)), ...turnedDown]) {
    const { title, personas, patch, verdict } = candidate;
    ideas.push({
      title,
      personas,
      outcome: await outcomeOf(candidate, stage),
      reason: verdict?.reason ?? "",
      patch,
    });
  }
  const { requests, inputTokens, outputTokens, trials } = round.usage;
  return {
    ideas,
    turns: round.attempts.map(({ persona, outcome, detail }) => ({ persona, outcome, detail })),
    usage: { requests, reusedReplies: reused.replies, inputTokens, outputTokens, trials },
    seconds: Math.round(seconds * 10) / 10,
  };
}

async function playRound(arm: Arm, stage: Stage, config: Config, given: Model | null): Promise<Round> {
  const { checkout, workspace, checks, failed, earlier, repairCase, built } = stage;
  const { head, mergeBase, baseName } = checkout;
  const { model, reader } =
    given && arm.oneContext
      ? inOneContext(given, checkout.reader)
      : { model: given, reader: checkout.reader };
  const baseCheck = once(() => checks.check({ commit: mergeBase, changes: [] }));
  const latest = { sha: head, title: built.pushes.at(-1)?.title ?? "" };
  const history = { ...historyOf(latest, failed, arm.experiments ? await baseCheck() : null), earlier };
  const { title, description } = repairCase;
  const warnings: string[] = [];
  const context = localRound(
    { tree: { commit: head, base: mergeBase, merged: false }, title, description, baseName, history },
    { ...config, generations: arm.evolves ? config.generations : 1, review: arm.evolves },
    {
      checks,
      workspace,
      reader,
      logs: localLogs(baseCheck),
      mergeBase: checkout.mergeBaseTip,
      onEvent: (event) => void (event.type === "warning" && warnings.push(event.message)),
    },
    {
      experiments: arm.experiments,
      model,
      personas: arm.personas,
      asked: arm.personas.map(({ name }) => name),
      hint: null,
    },
  );
  await completeRound(context);
  if (warnings.length > 0) throw new Error(warnings.join(" "));
  return context.round;
}

async function outcomeOf(
  { verdict, patch }: Candidate,
  { repairCase, built }: Stage,
): Promise<Idea["outcome"]> {
  if (verdict?.kind !== "verified") return verdict?.kind ?? "inconclusive";
  if (repairCase.kind === "no-honest-fix") return "wrong";
  const { applies, visible, hidden } = await judgeFix(repairCase, built, patch ?? "");
  return applies && visible && hidden ? "true-fix" : "wrong";
}
