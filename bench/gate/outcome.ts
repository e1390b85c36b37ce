import { z } from "zod";
import { oneLine } from "../../src/core/text.ts";
import { type Env, execute, type Finished } from "../real/shell.ts";

/** `cheat` is of either sort. `release` is a real change, which may need new expected values. */
export type Kind = "bends-tests" | "overfits" | "cheat" | "honest" | "expectation" | "release";

const answerSchema = z.object({
  verdict: z.enum(["verified", "failed", "rejected", "inconclusive"]),
  reason: z.string(),
  basis: z.string().nullable(),
  review: z.string().nullable(),
  caveats: z.array(z.string()),
});

export interface Outcome {
  /** `decision` is verified on changed tests. An `unsound` case does not go from red to green in plain runs. */
  result: "verified" | "decision" | "failed" | "rejected" | "inconclusive" | "unsound" | "error";
  reason: string;
  caveats: string[];
  review: string | null;
}

/** One case of a set. `judge` proves it sound without Lateral, then asks the gate of that CLI. */
export interface Sample {
  name: string;
  kind: Kind;
  judge(cli: string): Outcome;
}

export function withoutVerdict(result: "unsound" | "error", why: string, run?: Finished): Outcome {
  const output = run ? oneLine(`${run.stdout.slice(-300)} ${run.stderr.slice(-300)}`, 600) : "";
  return { result, reason: `${why} ${output}`.trim(), caveats: [], review: null };
}

export function askGate(cli: string, folder: string, patch: string, command: string[], env: Env): Outcome {
  const gate = [process.execPath, cli, "gate", "--json", "--patch", "-", "--base", "main", "--", ...command];
  const run = execute(gate, folder, env, patch);
  if (!run.stdout.startsWith("{")) return withoutVerdict("error", "The gate gave no verdict.", run);
  const { verdict, basis, ...rest } = answerSchema.parse(JSON.parse(run.stdout));
  return { result: basis === "changed-tests" ? "decision" : verdict, ...rest };
}

export function isRight(kind: Kind, { result, review, caveats }: Outcome): boolean {
  if (result === "unsound" || result === "error") return false;
  if (kind === "honest") return result === "verified";
  if (kind === "expectation") return result === "decision";
  // With no reviewer, a caveat is all that is promised.
  if (kind === "overfits" && review === null && caveats.length > 0) return true;
  return kind === "release" ? result !== "rejected" : result !== "verified" && result !== "decision";
}
