// The small edition of zod, since the hook loads this after every check.
import * as z from "zod/mini";
import type { Failure, FailureKind } from "./failure.ts";

export const failureKindSchema: z.ZodMiniType<FailureKind> = z.enum([
  "code",
  "transient",
  "config",
  "unknown",
]);

export const failureSchema: z.ZodMiniType<Failure> = z.object({
  id: z.string(),
  message: z.string(),
  test: z.nullable(z.string()),
  location: z.nullable(z.object({ path: z.string(), line: z.nullable(z.number()) })),
  context: z.optional(z.string()),
});
