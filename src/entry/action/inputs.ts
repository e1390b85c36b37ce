import { z } from "zod";
import { SetupError } from "../../core/setup-error.ts";
import { splitList } from "../../core/text.ts";

const optional = z.string().nullable().default(null);
const flag = z.stringbool({ truthy: ["true"], falsy: ["false"], error: "must be true or false" });

function between(least: number, most: number): z.ZodCoercedNumber {
  const error = `must be a number from ${least} to ${most}`;
  return z.coerce.number({ error }).min(least, { error }).max(most, { error });
}

/** The inputs of action.yml, which says what each is for. */
const inputsSchema = z.object({
  "github-token": z.string({ error: "is empty. Leave it out to use the job's own token" }),
  "workflow-token": optional,
  "openai-api-key": optional,
  "openai-base-url": optional,
  model: optional,
  "timeout-minutes": between(0, 350).default(45),

  "find-only": flag.default(false),
  "self-test": flag.default(false),
  "pull-request": z
    .string()
    .regex(/^[1-9]\d{0,9}$/, { error: "must be the number of a pull request" })
    .transform(Number)
    .nullable()
    .default(null),
  "poll-seconds": between(0.1, 600).default(20),

  command: optional,
  "working-directory": z.string().default("."),
  personas: z.string().toLowerCase().transform(splitList).default([]),
  sandbox: flag.default(true),
  "install-sandbox": flag.default(true),
  network: flag.default(false),
  "pass-env": z.string().transform(splitList).default([]),
  "sandbox-paths": z
    .string()
    .transform((lines) => lines.split("\n").flatMap((line) => line.trim() || []))
    .default([]),
  "fail-fast": flag.catch(false),
});

export type Inputs = z.infer<typeof inputsSchema>;

export const INPUT_NAMES: string[] = Object.keys(inputsSchema.shape);

/** An empty input counts as left out, as when it names a secret that a fork's run does not get. */
export function parseInputs(read: (name: string) => string): Inputs {
  const parsed = inputsSchema.safeParse(
    Object.fromEntries(INPUT_NAMES.map((name) => [name, read(name) || undefined])),
  );
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `The input ${path.join(".")} ${message}.`);
  throw new SetupError(problems.join(" "));
}
