import { writeFileSync } from "node:fs";
import { z } from "zod";
import { settingsSchema } from "../src/core/config.ts";

export const SCHEMA_FILE: URL = new URL("../lateral.schema.json", import.meta.url);

/** The config as people may write it, for their editors. */
export function configSchema(): object {
  const schema = z.toJSONSchema(settingsSchema, {
    target: "draft-7",
    io: "input",
    // What the config's preprocessing forgives does not show in its types.
    override({ jsonSchema }) {
      if (jsonSchema.type === "array") Object.assign(jsonSchema, { type: ["array", "string", "null"] });
      if (jsonSchema.type === "object") Object.assign(jsonSchema, { type: ["object", "null"] });
    },
  });
  return { title: "Lateral's settings, in .github/lateral.yml", ...schema };
}

if (import.meta.main) writeFileSync(SCHEMA_FILE, `${JSON.stringify(configSchema(), null, 2)}\n`);
