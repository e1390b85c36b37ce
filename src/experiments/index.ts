import { baseFinding } from "./base-result.ts";
import { tryRemovals } from "./bisect.ts";
import type { Experiment } from "./experiment.ts";
import { tryMergingBase } from "./merge-base.ts";
import { tryOwnFix } from "./own-fix.ts";
import { compareWithLastGreen } from "./version-drift.ts";

/** Each persona's experiment. None needs a model. */
export const EXPERIMENTS: Record<string, Experiment> = {
  hacker: tryOwnFix,
  contrarian: async ({ dossier }) => ({
    findings: [baseFinding(dossier.base, dossier.failed)],
    proposals: [],
  }),
  simplifier: tryRemovals,
  architect: tryMergingBase,
  researcher: compareWithLastGreen,
};
