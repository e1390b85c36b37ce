import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type BuiltCase, buildCase } from "../build.ts";
import { KINDS, type RealCase } from "../case.ts";

export interface CaseSource {
  cache: string;
  /** A folder that `--build` has filled. */
  built?: string;
}

const builtSchema = z.object({
  name: z.string(),
  kind: z.enum(KINDS),
  repository: z.string(),
  command: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  base: z.string(),
  pushes: z.array(z.object({ sha: z.string(), title: z.string() })),
  trueFix: z.string(),
});

/** Builds the case below `scratch`, unless it is built already. */
export function obtain(c: RealCase, { cache, built }: CaseSource, scratch: string): BuiltCase {
  if (built === undefined) return buildCase(c, join(scratch, c.name), cache);
  const file = join(built, `${c.name}.json`);
  if (!existsSync(file))
    throw new Error(`There is no ${file}. Make it with --build ${built} --only ${c.name}.`);
  return builtSchema.parse(JSON.parse(readFileSync(file, "utf8")));
}
