import { tryMergingBase } from "./architect.ts";
import { baseFinding } from "./contrarian.ts";
import type { Experiment } from "./experiment.ts";
import { tryOwnFix } from "./hacker.ts";
import { compareWithLastGreen } from "./researcher.ts";
import { tryRemovals } from "./simplifier.ts";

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
