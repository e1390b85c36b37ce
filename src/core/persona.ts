import { z } from "zod";

export const PATTERNS = ["spinning", "oscillation", "no-drift", "diminishing-returns"] as const;
export type Pattern = (typeof PATTERNS)[number];

export const personaHeaderSchema = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9-]*$/),
  summary: z.string().min(1),
  /** The dead ends that this persona suits. `no-cause` is a log that shows none. */
  fits: z.array(z.enum([...PATTERNS, "no-cause"])),
});

export interface Persona extends z.infer<typeof personaHeaderSchema> {
  prompt: string;
}
