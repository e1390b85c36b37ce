import { Ajv, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import { extract, operationFor, type Parameter, resolve, type Schema } from "./extract.ts";

export interface Request {
  params: Record<string, string>;
  query: URLSearchParams;
  body: unknown;
}

let ajv: Ajv | undefined;
const compiled = new WeakMap<Schema, ValidateFunction>();

function createAjv(): Ajv {
  // Compiling is the slow part: skip the optimiser, and compile each shared schema once.
  const created = new Ajv({
    strict: false,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    allErrors: true,
    code: { optimize: false },
  });
  formats.default(created);
  for (const [name, schema] of Object.entries(extract().schemas)) created.addSchema(schema, name);
  return created;
}

function problemsWith(label: string, schema: Schema, value: unknown): string[] {
  ajv ??= createAjv();
  const validate = compiled.get(schema) ?? ajv.compile(schema);
  compiled.set(schema, validate);
  if (validate(value)) return [];
  return (validate.errors ?? []).map((error) => `${label}${error.instancePath} ${error.message}`);
}

// The description calls `created` a date-time, but its own prose gives it the search syntax.
const DATE = String.raw`\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?`;
const DATE_SEARCH = new RegExp(`^(([<>]=?)?${DATE}|${DATE}\\.\\.${DATE})$`);

function checkParameter({ name, schema, in: place }: Parameter, text: string): string[] {
  if (name === "created") return DATE_SEARCH.test(text) ? [] : ["query created must be a date or a range"];
  const { type } = resolve(schema);
  const isTyped =
    (type === "integer" && /^\d+$/.test(text)) || (type === "boolean" && /^(true|false)$/.test(text));
  return problemsWith(`${place} ${name}`, schema, isTyped ? JSON.parse(text) : text);
}

export function checkRequest(route: string, { params, query, body }: Request): string[] {
  const operation = operationFor(route);
  const problems = operation.parameters.flatMap((parameter) => {
    const text = parameter.in === "path" ? params[parameter.name] : query.get(parameter.name);
    if (typeof text === "string") return checkParameter(parameter, text);
    return parameter.required ? [`${parameter.in} ${parameter.name} is missing`] : [];
  });
  // GitHub ignores names that it does not know, which is how a misspelt filter goes unnoticed.
  for (const name of query.keys()) {
    const isKnown = operation.parameters.some((known) => known.in === "query" && known.name === name);
    if (!isKnown) problems.push(`query ${name} is not a parameter`);
  }
  if (body === undefined) return operation.bodyRequired ? [...problems, "body is missing"] : problems;
  const fields = operation.body ? resolve(operation.body).properties : {};
  for (const name of Object.keys(body ?? {})) {
    if (fields && !(name in fields)) problems.push(`body/${name} is not a field`);
  }
  return operation.body ? [...problems, ...problemsWith("body", operation.body, body)] : problems;
}

export function checkReply(route: string, status: number, body: unknown): string[] {
  const schema = operationFor(route).responses[status];
  if (schema) return problemsWith("reply", schema, body);
  // The description lists few of the errors that an endpoint can give.
  if (status >= 400) return problemsWith("reply", extract().schemas["basic-error"] ?? {}, body);
  if (schema === undefined) return [`reply status ${status} is not described`];
  return body === undefined ? [] : [`reply ${status} must have no body`];
}

export function checkWebhook(name: string, payload: unknown): string[] {
  const schema = extract().webhooks[name];
  return schema ? problemsWith("payload", schema, payload) : ["is not described"];
}
