import { parseDocument } from "yaml";
import { z } from "zod";

const inputSchema = z
  .object({ required: z.boolean().optional(), default: z.unknown().optional() })
  .nullable();
const dispatchSchema = z.object({ inputs: z.record(z.string(), inputSchema).nullish() }).nullish();
const triggersSchema = z.object({
  on: z.union([z.string(), z.array(z.string()), z.record(z.string(), z.unknown())]),
});

/** Why a workflow cannot be started by hand with no inputs; null when it can. It goes after the file's name. */
export function whyNotDispatchable(yamlText: string): string | null {
  const document = parseDocument(yamlText);
  const on = document.errors.length === 0 ? triggersSchema.safeParse(document.toJS()).data?.on : undefined;
  if (on === undefined) return "is not a valid workflow on the default branch.";
  const triggers =
    typeof on === "object" && !Array.isArray(on)
      ? on
      : Object.fromEntries([on].flat().map((name) => [name, null]));
  if (!("workflow_dispatch" in triggers))
    return "cannot be dispatched. Add `workflow_dispatch:` under its `on:`.";
  const inputs = Object.entries(dispatchSchema.safeParse(triggers.workflow_dispatch).data?.inputs ?? {});
  const needed = inputs.find(([, input]) => input?.required && input.default === undefined);
  return needed ? `requires the input \`${needed[0]}\`. Give it a default.` : null;
}
