import type { AgentRun } from "../../core/agent.ts";
import { isRed, relatedTo } from "./runs.ts";

const REDS_KEPT = 10;

/** A check's latest spell of failing. */
export interface Episode {
  /** Latest first, one for each attempt. */
  reds: [AgentRun, ...AgentRun[]];
  /** The check's first pass after them, if the files have changed again since. */
  earlierPass: AgentRun | undefined;
  /** Agents vary a check's spelling, so any later pass counts here. */
  hasPassed: boolean;
}

/** One for each check that has failed, latest first. */
export function episodesIn(runs: AgentRun[]): Episode[] {
  const episodes: Episode[] = [];
  const taken = new Set<AgentRun>();
  for (const last of runs.filter(isRed).reverse()) {
    if (taken.has(last)) continue;
    const related = relatedTo(last, runs);
    for (const run of related) taken.add(run);
    const before = related.slice(0, related.indexOf(last));
    const spell = before.slice(before.findLastIndex(({ passed }) => passed) + 1).filter(isRed);
    const others = new Map(spell.map((run) => [run.attempt, run]));
    others.delete(last.attempt);
    const pass = related.slice(related.indexOf(last)).find(({ passed }) => passed);
    episodes.push({
      reds: [last, ...[...others.values()].reverse().slice(0, REDS_KEPT)],
      earlierPass: pass?.attempt === runs.at(-1)?.attempt ? undefined : pass,
      hasPassed: runs.slice(runs.indexOf(last)).some(({ passed }) => passed),
    });
  }
  return episodes;
}
