import type { ExperimentName } from "../core/events.ts";
import { baseFinding } from "./base-result.ts";
import { tryRemovals } from "./bisect.ts";
import type { Experiment } from "./experiment.ts";
import { tryMergingBase } from "./merge-base.ts";
import { tryOwnFix } from "./own-fix.ts";
import { compareWithLastGreen } from "./version-drift.ts";

/** A report credits each experiment to the persona whose way of thinking it is. */
const CREDIT: Record<ExperimentName, string> = {
  "own-fix": "hacker",
  "base-result": "contrarian",
  bisect: "simplifier",
  "merge-base": "architect",
  "version-drift": "researcher",
};

export function creditFor(name: ExperimentName): string {
  return CREDIT[name];
}

/** The proposers that need no model, in the order in which they run. */
export const EXPERIMENTS: { name: ExperimentName; run: Experiment }[] = [
  { name: "own-fix", run: tryOwnFix },
  {
    name: "base-result",
    run: async ({ dossier }) => ({ findings: [baseFinding(dossier.base, dossier.failed)], candidates: [] }),
  },
  { name: "bisect", run: tryRemovals },
  { name: "merge-base", run: tryMergingBase },
  { name: "version-drift", run: compareWithLastGreen },
];
