import type { ExperimentName, RoundEvent } from "../core/events.ts";
import { capitalised, listSome, plural } from "../core/text.ts";
import { OUTCOME_WORDS } from "./round.ts";
import { nameOf } from "./terminal/failure.ts";

const EXPERIMENT_WORDS: Partial<Record<ExperimentName, string>> = {
  "own-fix": "Running the failing tool's own fixer.",
  bisect: "Leaving out parts of the change, to find the one that causes the failure.",
  "merge-base": "The base branch has new commits. Trying a merge with it.",
};

/** One line for the terminal or a job's log; null for an event that tells a reader nothing new. */
export function describeEvent(event: RoundEvent): string | null {
  switch (event.type) {
    case "first-run":
      return `Running \`${event.command}\` on a copy of your files.`;
    case "failure":
      return `It ${howItEnded(event)}.`;
    case "base-run":
      return `Running it on \`${event.base}\`, without the change.`;
    case "control":
      return event.number === 1 ? "Running it again unchanged, to see whether it fails the same way." : null;
    case "experiment":
      return EXPERIMENT_WORDS[event.name] ?? null;
    case "finding":
      return event.text;
    case "personas":
      return `Asking the model for a fix, as the ${event.personas.map(capitalised).join(", ")}.`;
    case "step":
      return `The ${capitalised(event.persona)} ${event.doing} (${plural(event.tokens, "token")} spent).`;
    case "trajectory":
      return null;
    case "attempt":
      return `The ${capitalised(event.persona)} ${OUTCOME_WORDS[event.outcome]}${event.detail ? `: ${event.detail}` : "."}`;
    case "trial":
      if (event.number > 2) return null;
      return event.number === 1
        ? `Trying: ${event.title}`
        : `Passed once, so repeating the runs to rule out luck: ${event.title}`;
    case "review":
      return `Asking a reviewer whether it is only fitted to the test: ${event.title}`;
    case "probe":
      return `Running the failing test with the reviewer's other inputs: ${event.title}`;
    case "verdict":
      if (event.changesTests) return `Passes with changed expectations: ${event.title}`;
      return event.verdict === "verified"
        ? `Verified: ${event.title}`
        : `Turned down: ${event.title}. ${event.reason}`;
    case "warning":
      return event.message;
  }
}

function howItEnded({ failures, stoppedBecause }: Extract<RoundEvent, { type: "failure" }>): string {
  if (stoppedBecause) return `was stopped, as ${stoppedBecause}`;
  return failures.length > 0 ? `fails: ${listSome(failures.map(nameOf), 2)}`.replace(/[.:]$/, "") : "fails";
}
