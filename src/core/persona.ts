import { z } from "zod";

export const PATTERNS = ["spinning", "oscillation", "no-drift", "diminishing-returns"] as const;
export type Pattern = (typeof PATTERNS)[number];

export const PERSONA_FOLDER = ".github/lateral/personas";
export const MAX_PERSONA_FILES = 10;
export const MAX_PERSONA_BYTES = 20_000;

/** A persona with one of these names could not be asked for. */
const COMMAND_WORDS = ["all", "apply", "status", "help", "on", "off"];

export const personaHeaderSchema = z.strictObject({
  name: z
    .string()
    .toLowerCase()
    .regex(/^[a-z][a-z0-9-]{0,29}$/, "expected up to 30 letters, digits and hyphens")
    .refine((name) => !COMMAND_WORDS.includes(name), "that word is a command"),
  summary: z.string().max(200).default("A persona of this repository."),
  /** The dead ends that this persona suits. `no-cause` is a log that shows none. */
  fits: z.array(z.enum([...PATTERNS, "no-cause"])).default([]),
});

/** A repository's own persona files by name, and what is wrong with those that could not be read. */
export interface PersonaFiles {
  files: Record<string, string>;
  problems: string[];
}

export interface Persona extends z.infer<typeof personaHeaderSchema> {
  prompt: string;
}
