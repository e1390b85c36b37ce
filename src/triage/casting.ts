import type { Config } from "../core/config.ts";
import type { History } from "../core/history.ts";
import { failedChecks, failuresIn } from "../core/history.ts";
import type { Persona } from "../core/persona.ts";
import type { Facts } from "./plan.ts";
import { redStreak } from "./pushes.ts";
import { findStagnation } from "./stagnation.ts";

/** Every persona's name, best fit first: a specialist in this dead end, then generalists, then the rest. */
export function byFit(personas: Persona[], history: History, config: Config): string[] {
  const pattern = findStagnation(redStreak(history, config.retries), config.stuckAfter)?.pattern;
  const failed = failedChecks(history.head);
  const noCause = failuresIn(failed).length === 0 || failed.every((check) => check.reading?.kind !== "code");
  const distance = ({ fits }: Persona): number => {
    if (noCause && fits.includes("no-cause")) return 0;
    if (pattern === undefined) return 100 - fits.length;
    return fits.includes(pattern) ? fits.length : 100;
  };
  return personas.toSorted((a, b) => distance(a) - distance(b)).map(({ name }) => name);
}

/** Once everyone has been asked about these failures, the turn goes to whoever has waited longest. */
export function nextUntried(facts: Facts, config: Config, fingerprint: string | null): string[] {
  const asked = facts.ledger.rounds
    .filter((round) => round.target.fingerprint === fingerprint)
    .flatMap((round) => round.attempts.map((attempt) => ({ ...attempt, round: round.number })))
    .filter(({ outcome }) => outcome !== "unanswered" && outcome !== "over-budget");
  const lastAsked = (name: string): number => asked.findLast(({ persona }) => persona === name)?.round ?? 0;
  return byFit(facts.personas, facts.history, config)
    .sort((a, b) => lastAsked(a) - lastAsked(b))
    .slice(0, 1);
}
