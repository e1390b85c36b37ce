import type { z } from "zod";
import { SetupError } from "../core/setup-error.ts";

/** Callers in plain JavaScript have no types, so a wrong option is named here. */
export function parseOptions<T>(schema: z.ZodType<T>, options: unknown): T {
  const parsed = schema.safeParse(options);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0
      ? `the option ${path.join(".")} is wrong: ${message}.`
      : `the options are wrong: ${message}.`,
  );
  throw new SetupError(problems.join(" "));
}
