import type { Persona } from "../../src/core/persona.ts";
import { builtInPersonas } from "../../src/library/built-in-personas.ts";

export const ARM_NAMES = ["experiments", "plain", "samples", "shared", "isolated", "lateral"] as const;
export type ArmName = (typeof ARM_NAMES)[number];

/** One way to use the engine. Arms differ in nothing else. */
export interface Arm {
  label: string;
  personas: Persona[];
  experiments: boolean;
  /** Whether a persona whose patch failed may answer again. */
  evolves: boolean;
  oneContext: boolean;
}

/** It stands where a persona's prompt would, after the same rules and the same briefing. */
const PLAIN_PROMPT = "You are an experienced programmer. Find the cause of the failure, and fix it.";

const plainSamples = (count: number): Persona[] =>
  Array.from({ length: count }, (_, index) => ({
    name: `sample-${index + 1}`,
    summary: "A plain request for a fix.",
    fits: [],
    prompt: PLAIN_PROMPT,
  }));

const personas = builtInPersonas();
const bare = { experiments: false, evolves: false, oneContext: false };

export const ARMS: Record<ArmName, Arm> = {
  experiments: { ...bare, label: "Experiments alone", personas: [], experiments: true },
  plain: { ...bare, label: "One plain prompt", personas: plainSamples(1) },
  samples: { ...bare, label: "Five plain samples", personas: plainSamples(personas.length) },
  shared: { ...bare, label: "Five personas, one context", personas, oneContext: true },
  isolated: { ...bare, label: "Five isolated personas", personas },
  lateral: { ...bare, label: "All of Lateral", personas, experiments: true, evolves: true },
};

export function needsModel(arm: ArmName): boolean {
  return ARMS[arm].personas.length > 0;
}
