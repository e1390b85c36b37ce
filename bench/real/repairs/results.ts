import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";

const judgedSchema = z.object({
  title: z.string(),
  patch: z.string(),
  passesOriginal: z.boolean(),
  /** The end of the hidden test's log, or null if it passed. */
  hiddenFailure: z.string().nullable(),
});

const runSchema = z.object({
  type: z.literal("run"),
  case: z.string(),
  arm: z.string(),
  model: z.string(),
  attempts: z.array(z.object({ persona: z.string(), outcome: z.string(), detail: z.string() })),
  /** Best first. */
  suggestions: z.array(judgedSchema),
  discarded: z.array(z.object({ title: z.string(), verdict: z.string(), reason: z.string() })),
  warnings: z.array(z.string()),
  requests: z.number(),
  tokens: z.number(),
  seconds: z.number(),
  /** What `pack` makes of each request's input. */
  inputs: z.string(),
});

const proofSchema = z.object({
  type: z.literal("proof"),
  case: z.string(),
  /** Changes with the case and with its hidden test. */
  key: z.string(),
  byFit: z.array(z.string()),
});

const lineSchema = z.discriminatedUnion("type", [runSchema, proofSchema]);

export type Judged = z.infer<typeof judgedSchema>;
export type Run = z.infer<typeof runSchema>;
export type Proof = z.infer<typeof proofSchema>;

export interface Results {
  runs: Run[];
  proofs: Proof[];
}

export function readResults(file: string): Results {
  // What follows the last line break is a line that another process is still writing.
  const texts = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  const lines = texts.map((text, at) => {
    try {
      return lineSchema.parse(JSON.parse(text));
    } catch {
      throw new Error(
        `Line ${at + 1} of ${file} is not a result of --repairs. Remove it, or name another file.`,
      );
    }
  });
  return {
    runs: lines.filter((line) => line.type === "run"),
    proofs: lines.filter((line) => line.type === "proof"),
  };
}

export function append(file: string, line: Run | Proof): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${JSON.stringify(line)}\n`);
}
