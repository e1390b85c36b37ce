import { z } from "zod";
import type { BuiltCase } from "../build.ts";
import type { Env } from "../shell.ts";
import { finish } from "./process.ts";

const answerSchema = z.object({
  suggestions: z.array(z.object({ title: z.string(), patch: z.string(), basis: z.string().nullish() })),
  discarded: z.array(z.object({ title: z.string(), verdict: z.string(), reason: z.string() })),
  attempts: z.array(z.object({ persona: z.string(), outcome: z.string(), detail: z.string().default("") })),
  usage: z.object({ requests: z.number(), inputTokens: z.number(), outputTokens: z.number() }),
  warnings: z.array(z.string()),
  reason: z.string(),
});

export type Answer = z.infer<typeof answerSchema> & { seconds: number };

/** One `lateral run` of the personas alone. `model` is the variables that name the model. */
export async function askPersonas(
  cli: string,
  built: BuiltCase,
  flags: string[],
  model: Env,
): Promise<Answer> {
  const command = [
    process.execPath,
    cli,
    "run",
    "--json",
    "--no-experiments",
    ...flags,
    "--",
    ...built.command,
  ];
  const { status, stdout, stderr, seconds } = await finish(command, built.repository, {
    ...built.env,
    ...model,
  });
  if ((status !== 0 && status !== 1) || stdout === "")
    throw new Error(`lateral run ended with exit status ${status}: ${stderr.trim().slice(-1000)}`);
  return { ...answerSchema.parse(JSON.parse(stdout)), seconds };
}
