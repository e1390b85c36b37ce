import type { Config } from "../../src/core/config.ts";
import type { Candidate, Ledger } from "../../src/core/ledger.ts";
import type { Model } from "../../src/core/model.ts";
import type { Subject } from "../../src/core/ports.ts";
import { MemoryBoard } from "../../src/entry/action/step/memory-board.ts";
import { ranked } from "../../src/gate/ranking.ts";
import type { Ports } from "../../src/triage/context.ts";
import { isVerified, spent } from "../../src/triage/rounds.ts";
import { localRunner } from "../../src/workspace/check-runner.ts";
import { forLocalRuns, tickUntilDone } from "../../src/workspace/ports/round.ts";
import { localSubject } from "../../src/workspace/ports/subject.ts";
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
  const ledger = await playRound(arm, stage, config, draw?.model ?? null);
  const reused = draw?.reused() ?? { replies: 0, seconds: 0 };
  const seconds = (performance.now() - startedAt) / 1_000 + reused.seconds;

  const [round] = ledger.rounds;
  if (!round?.baseline)
    throw new Error(`The control did not reproduce the failure. ${round?.end?.reason ?? ""}`);
  const silence = round.outage ?? round.attempts.find(({ outcome }) => outcome === "unanswered");
  if (silence) throw new Error(`The model did not answer. ${silence.detail}`);

  const ideas: Idea[] = [];
  const turnedDown = ledger.candidates.filter((candidate) => !isVerified(candidate));
  for (const candidate of [...ranked(ledger.candidates.filter(isVerified)), ...turnedDown]) {
    const { title, personas, patch, verdict } = candidate;
    ideas.push({
      title,
      personas,
      outcome: await outcomeOf(candidate, stage),
      reason: verdict?.reason ?? "",
      patch,
    });
  }
  const { requests, inputTokens, outputTokens, trials } = spent(ledger);
  return {
    ideas,
    turns: round.attempts.map(({ persona, outcome, detail }) => ({ persona, outcome, detail })),
    usage: { requests, reusedReplies: reused.replies, inputTokens, outputTokens, trials },
    seconds: Math.round(seconds * 10) / 10,
  };
}

async function playRound(arm: Arm, stage: Stage, config: Config, model: Model | null): Promise<Ledger> {
  const { checkout, lab, recordedLab, earlier, repairCase, built } = stage;
  const generations = arm.evolves ? config.generations : 1;
  const settings: Config = { ...forLocalRuns(config), mode: "on-command", generations };
  const local = localSubject(checkout, recordedLab, settings, arm.experiments);
  const subject: Subject = {
    ...local.subject,
    pullRequest: async () => ({
      ...(await local.subject.pullRequest()),
      title: repairCase.title,
      description: repairCase.description,
    }),
    async history(...request) {
      const history = await local.subject.history(...request);
      return { ...history, earlier, head: { ...history.head, title: built.pushes.at(-1)?.title ?? "" } };
    },
  };
  const { reader } = checkout;
  const board = MemoryBoard.asking({
    kind: "think",
    personas: arm.personas.map(({ name }) => name),
    hint: null,
  });
  const runner = localRunner(lab);
  const warnings: string[] = [];
  const ports: Ports = {
    ...(model && arm.oneContext ? inOneContext(model, reader) : { model, reader }),
    subject,
    logs: local.logs,
    runner,
    lab,
    board,
    personas: arm.personas,
    experiments: arm.experiments,
    outagePausesMs: [],
    now: Date.now,
    onDecision: () => undefined,
    onWarning: (message) => warnings.push(message),
  };
  await tickUntilDone(ports, runner);
  if (warnings.length > 0) throw new Error(warnings.join(" "));
  return board.ledger;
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
