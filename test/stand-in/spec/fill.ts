import { resolve, type Schema } from "./extract.ts";

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Adds the required fields that carry no meaning here: links, counters, flags and nulls. Any other missing
 * field stays missing, so that the validator reports it and nobody relies on an invented value.
 */
export function fill(schema: Schema, value: unknown, origin: string): unknown {
  const { items, properties = {}, required = [], allOf = [], anyOf, oneOf } = resolve(schema);
  if (Array.isArray(value)) return items ? value.map((item) => fill(items, item, origin)) : value;
  if (!isObject(value)) return value;

  // Of several alternatives, the first that describes an object is the ordinary one.
  const alternative = (anyOf ?? oneOf ?? [])
    .map(resolve)
    .find((option) => option.required ?? option.allOf ?? option.anyOf);
  const result = { ...value };
  for (const part of alternative ? [...allOf, alternative] : allOf)
    Object.assign(result, fill(part, result, origin));
  for (const [name, field] of Object.entries(properties)) {
    if (result[name] !== undefined) result[name] = fill(field, result[name], origin);
    else if (required.includes(name)) result[name] = blank(name, resolve(field), origin);
  }
  return result;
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
