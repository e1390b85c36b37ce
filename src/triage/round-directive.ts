import type { Config } from "../core/config.ts";
import type { Push } from "../core/history.ts";
import { isPlainFix } from "../core/round.ts";
import { plural } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import { nextMove } from "../round/next-move.ts";
import type { RoundEntry } from "./ledger.ts";
import type { Decision, Facts, Step } from "./plan.ts";
import { decision } from "./plan.ts";
import { roundOf, rulesForEntry } from "./rounds.ts";

/** The next move of a round that is open on the current head, as a decision about the pull request. */
export function directRound(entry: RoundEntry, facts: Facts, config: Config, now: number): Decision {
  if (entry.tree === null) {
    const wakeAt = pollAt(entry.startedAt, now, 2_000);
    return decision("UNSTUCK", "Finding the code that CI ran on.", [{ do: "pin" }], wakeAt);
  }
  const round = roundOf(facts.ledger, entry);
  const move = nextMove(round, rulesForEntry(facts.ledger, entry, config), now);
  const steps: Step[] = [{ do: "move", move }];
  switch (move.do) {
    case "control": {
      const wakeAt = pollAt(round.controls[0]?.startedAt ?? now, now);
      return decision("UNSTUCK", "Checking that the failure shows in the gate too.", steps, wakeAt);
    }
    case "propose":
      return (
        whileNotRed(facts.history.head) ??
        (move.again
          ? decision("EVOLVE", `Nothing passed, so asking ${move.personas.join(", ")} again.`, steps)
          : decision("UNSTUCK", "Looking for another way.", steps))
      );
    case "judge": {
      const pending = round.candidates.filter(({ verdict }) => verdict === null);
      const since = Math.max(...pending.map(({ trial }) => trial?.startedAt ?? now));
      const reason = `${plural(pending.length, "patch awaits", "patches await")} a verdict.`;
      return decision("EVALUATE", reason, steps, pollAt(since, now));
    }
    case "wait":
      return decision("WAIT", "The model is not answering.", [], move.until);
    case "end": {
      const { kind, reason } = move.end;
      const [best] =
        kind === "finished" && config.reviewSuggestion ? ranked(round.candidates.filter(isPlainFix)) : [];
      const suggestion = facts.ledger.candidates.find(({ key }) => key === best?.key);
      // Nothing plans the offer again once the round has ended.
      const offers: Step[] = suggestion ? [{ do: "offer", suggestion }] : [];
      return decision(kind === "finished" ? "EVALUATE" : "CANCEL", reason, [
        ...offers,
        ...steps,
        { do: "cleanup" },
      ]);
    }
  }
}

/** Someone has run the failed checks again, so there is no failure to brief anyone on. */
function whileNotRed(head: Push): Decision | null {
  if (head.state === "red") return null;
  if (head.unfinished) return decision("WAIT", "The failed checks are running again.");
  const reason = "The failed checks were run again, and no longer show a failure.";
  return decision("WAIT", reason, [
    { do: "end-round", end: { kind: "overtaken", reason, url: null } },
    { do: "cleanup" },
  ]);
}

/** Polls less often the longer a wait has lasted, since every look costs quota. */
function pollAt(since: number, now: number, shortest = 20_000): number {
  return now + Math.min(120_000, Math.max(shortest, Math.round((now - since) / 3)));
}
