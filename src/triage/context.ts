import type { Config } from "../core/config.ts";
import { type Ledger, type Round, totalUsage, type Usage } from "../core/ledger.ts";
import type { Model } from "../core/model.ts";
import type { Persona } from "../core/persona.ts";
import type { Board, CheckRunner, Lab, LogArchive, RepoReader, Subject } from "../core/ports.ts";
import type { Decision, Facts } from "./plan.ts";

/** What an entry point gives the engine for one pull request. */
export interface Ports {
  subject: Subject;
  reader: RepoReader;
  logs: LogArchive;
  runner: CheckRunner;
  lab: Lab | null;
  board: Board;
  model: Model | null;
  personas: Persona[];
  /** Whether rounds run the experiments. */
  experiments: boolean;
  /** How long to wait before each new try when the model answers nobody. */
  outagePausesMs: number[];
  now(): number;
  onDecision(decision: Decision, facts: Facts): void;
  /** Something was refused that a person should hear of, and the tick went on. */
  onWarning(message: string): void;
}

/** What a step works with. Steps replace `facts.ledger` as they go. */
export interface Context {
  ports: Ports;
  config: Config;
  facts: Facts;
  /** Writes the ledger now. A step calls it before it spends anything. */
  record(): Promise<void>;
}

export function updateLedger({ facts }: Context, change: Partial<Ledger>): void {
  facts.ledger = { ...facts.ledger, ...change };
}

/** Steps that work on a round are planned only while the latest one is open. */
export function currentRound({ facts }: Context): Round {
  const round = facts.ledger.rounds.at(-1);
  if (!round) throw new Error("A step needs a round, and none was opened.");
  return round;
}

export function updateRound(context: Context, change: Partial<Round>): void {
  const rounds = context.facts.ledger.rounds.with(-1, { ...currentRound(context), ...change });
  updateLedger(context, { rounds });
}

export function addUsage(context: Context, usage: Partial<Usage>): void {
  updateRound(context, { usage: totalUsage([currentRound(context).usage, usage]) });
}
