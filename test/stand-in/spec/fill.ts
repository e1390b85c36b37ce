import { resolve, type Schema } from "./extract.ts";

interface Plan {
  origin: string;
  items: Schema | undefined;
  parts: Schema[];
  fields: { name: string; field: Schema; filler: unknown }[];
}

const plans = new WeakMap<Schema, Plan>();

/**
 * Adds the required fields that carry no meaning here: links, counters, flags and nulls. Any other missing
 * field stays missing, so that the validator reports it and nobody relies on an invented value.
 */
export function fill(schema: Schema, value: unknown, origin: string): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { items, parts, fields } = planFor(schema, origin);
  if (Array.isArray(value)) return items ? value.map((item) => fill(items, item, origin)) : value;

  let result: Record<string, unknown> = { ...value };
  for (const part of parts) result = fill(part, result, origin) as typeof result;
  for (const { name, field, filler } of fields) {
    if (result[name] !== undefined) result[name] = fill(field, result[name], origin);
    else if (filler !== undefined) result[name] = filler;
  }
  return result;
}

/** Worked out once, since a list of runs fills the same few schemas hundreds of times. */
function planFor(schema: Schema, origin: string): Plan {
  const known = plans.get(schema);
  if (known?.origin === origin) return known;
  const { items, properties = {}, required = [], allOf = [], anyOf, oneOf } = resolve(schema);
  // Of several alternatives, the first that describes an object is the ordinary one.
  const alternative = (anyOf ?? oneOf ?? [])
    .map(resolve)
    .find((option) => option.required ?? option.allOf ?? option.anyOf);
  const fields = Object.entries(properties).map(([name, field]) => ({
    name,
    field,
    filler: required.includes(name) ? blank(name, resolve(field), origin) : undefined,
  }));
  const plan = { origin, items, parts: alternative ? [...allOf, alternative] : allOf, fields };
  plans.set(schema, plan);
  return plan;
}

function blank(name: string, schema: Schema, origin: string): unknown {
  const types = [schema, ...(schema.anyOf ?? schema.oneOf ?? [])].flatMap((option) => resolve(option).type);
  if (/(^|_)(id|sha|number)$/.test(name) && name !== "node_id" && !types.includes("null")) return undefined;
  if (types.includes("string") && /(^|_)url$|^href$/.test(name) && name !== "mirror_url")
    return `${origin}/unused`;
  if (name === "node_id") return "unused";
  if (types.includes("array")) return [];
  if (types.includes("null")) return null;
  if (types.includes("boolean")) return false;
  if (types.includes("integer")) return 0;
  return types.includes("object") ? fill(schema, {}, origin) : undefined;
}
