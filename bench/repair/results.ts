import { appendFileSync, existsSync, mkdirSync, readFileSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { ARM_NAMES } from "./arms.ts";
import { KINDS, LANGUAGES } from "./case.ts";

const count = z.int().nonnegative();

/** One distinct patch. The first two outcomes passed the gate, and are listed best first. */
const ideaSchema = z.object({
  title: z.string(),
  personas: z.array(z.string()),
  outcome: z.enum(["true-fix", "wrong", "rejected", "failed", "inconclusive"]),
  reason: z.string(),
  patch: z.string().nullable(),
});

const measurementSchema = z.object({
  ideas: z.array(ideaSchema),
  turns: z.array(z.object({ persona: z.string(), outcome: z.string(), detail: z.string() })),
  usage: z.object({
    requests: count,
    reusedReplies: count,
    inputTokens: count,
    outputTokens: count,
    trials: count,
  }),
  seconds: z.number().nonnegative(),
});

const resultSchema = z.object({
  case: z.string(),
  /** A hash of the case, so that results from before an edit are not compared with later ones. */
  edition: z.string(),
  language: z.enum(LANGUAGES),
  kind: z.enum(KINDS),
  arm: z.enum(ARM_NAMES),
  /** Null for the arm that asks none. */
  model: z.string().nullable(),
  settings: z.record(z.string(), z.union([z.string(), z.number()])),
  ...measurementSchema.shape,
});

export type Idea = z.infer<typeof ideaSchema>;
export type Measurement = z.infer<typeof measurementSchema>;
export type Result = z.infer<typeof resultSchema>;
export type Setup = Pick<Result, "model" | "settings">;

/** The latest result for each case and arm. What follows the last line end was cut short by a kill. */
export function readResults(path: string): Result[] {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  const all = lines.map((line, index) => {
    try {
      return resultSchema.parse(JSON.parse(line));
    } catch {
      throw new Error(
        `Line ${index + 1} of ${path} is not a result. Remove it, or name another file with --results.`,
      );
    }
  });
  const reference = all.find(({ model }) => model !== null) ?? all[0];
  if (reference) requireSameSetup(all, reference, path);
  const editions = new Map(all.map((result) => [result.case, result.edition]));
  const current = all.filter((result) => result.edition === editions.get(result.case));
  return [...new Map(current.map((result) => [`${result.case} ${result.arm}`, result])).values()];
}

export function appendResult(path: string, result: Result): void {
  mkdirSync(dirname(path), { recursive: true });
  if (existsSync(path)) truncateSync(path, readFileSync(path).lastIndexOf("\n") + 1);
  appendFileSync(path, `${JSON.stringify(result)}\n`);
}

export function requireSameSetup(results: Result[], { model, settings }: Setup, path: string): void {
  for (const result of results) {
    const differences = Object.keys({ ...settings, ...result.settings })
      .filter((key) => result.settings[key] !== settings[key])
      .map((key) => `${key} ${result.settings[key]}, not ${settings[key]}`);
    if (model !== null && result.model !== null && result.model !== model)
      differences.unshift(`model ${result.model}, not ${model}`);
    if (differences.length > 0)
      throw new Error(
        `${path} holds results with ${differences.join("; ")}. They cannot be mixed: name another file with --results.`,
      );
  }
}
