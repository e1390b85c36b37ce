// Cuts GitHub's published API description down to what the stand-in serves, so that `npm ci` need not
// download it (398 MB). Run it again after adding a route: `npx node scripts/extract-github-spec.ts`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { routes } from "../test/stand-in/routes/index.ts";
import type { Extract, Operation, Parameter, Schema } from "../test/stand-in/spec/extract.ts";

const REST_PACKAGE = "@octokit/openapi@24.0.0";
const WEBHOOK_PACKAGE = "@octokit/openapi-webhooks@12.1.0";
const WEBHOOKS = {
  workflow_run: ["requested", "in_progress", "completed"],
  pull_request: ["opened", "synchronize", "closed", "reopened", "ready_for_review"],
  issue_comment: ["created", "edited", "deleted"],
  check_run: ["completed"],
  status: [""],
  installation: ["deleted"],
  installation_repositories: ["removed"],
};
const ANNOTATIONS = /^(description|title|examples?|default|deprecated|readOnly|discriminator|x-.*)$/;
const fixtures = join(import.meta.dirname, "../test/stand-in/fixtures");

type Reference = { $ref?: string };
type Payload = Reference & { required?: boolean; content?: Record<string, { schema?: Schema }> };
interface PublishedOperation {
  parameters?: (Parameter & Reference)[];
  requestBody?: Payload;
  responses: Record<string, Payload>;
}
interface Description {
  paths: Record<string, Record<string, PublishedOperation>>;
  webhooks: Record<string, { post: PublishedOperation }>;
  components: Record<string, Record<string, unknown>>;
}

function download(name: string): { description: Description; licence: string } {
  const cwd = mkdtempSync(join(tmpdir(), "github-spec-"));
  const [json, licence] = ["package/generated/api.github.com.json", "package/LICENSE"];
  try {
    const archive = execFileSync("npm", ["pack", "--silent", name], { cwd, encoding: "utf8" }).trim();
    execFileSync("tar", ["-xzf", archive, json, licence], { cwd });
    const read = (path: string) => readFileSync(join(cwd, path), "utf8");
    return { description: JSON.parse(read(json)), licence: read(licence) };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function follow<T extends Reference>(description: Description, node: T): T {
  if (!node.$ref) return node;
  const [, , section = "", name = ""] = node.$ref.split("/");
  return description.components[section]?.[name] as T;
}

/** Turns OpenAPI schemas into plain JSON Schema, and gathers in `schemas` those that they refer to. */
function converterFor(description: Description, prefix: string, schemas: Record<string, Schema>) {
  function convert(published: Schema): Schema {
    if (published.$ref) {
      const name = prefix + published.$ref.split("/").at(-1);
      if (!schemas[name]) {
        schemas[name] = {}; // Reserved first, since a schema may refer to itself.
        schemas[name] = convert(follow(description, published));
      }
      return { $ref: name };
    }
    const kept = Object.entries(published).filter(([keyword]) => !ANNOTATIONS.test(keyword));
    const { nullable, ...schema } = Object.fromEntries(kept) as Schema & { nullable?: boolean };
    if (schema.properties) {
      const properties = Object.entries(schema.properties).map(([name, value]) => [name, convert(value)]);
      schema.properties = Object.fromEntries(properties);
    }
    if (schema.items) schema.items = convert(schema.items);
    if (typeof schema.additionalProperties === "object") {
      schema.additionalProperties = convert(schema.additionalProperties);
    }
    for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
      if (schema[keyword]) schema[keyword] = schema[keyword].map(convert);
    }
    if (!nullable) return schema;
    const isPlain = typeof schema.type === "string" && !schema.allOf && !schema.anyOf && !schema.oneOf;
    if (!isPlain) return { anyOf: [{ type: "null" }, schema] };
    const choices = schema.enum && { enum: [...new Set([...schema.enum, null])] };
    return { ...schema, type: [String(schema.type), "null"], ...choices };
  }
  return (payload: Payload | undefined): Schema | null => {
    const schema = payload && follow(description, payload).content?.["application/json"]?.schema;
    return schema ? convert(schema) : null;
  };
}

function extractOperation(rest: Description, route: string, schemas: Record<string, Schema>): Operation {
  const [method = "", path = ""] = route.split(" ");
  const published = rest.paths[path]?.[method.toLowerCase()];
  if (!published) throw new Error(`${REST_PACKAGE} does not describe ${route}`);
  const schemaOf = converterFor(rest, "", schemas);
  const parameters = (published.parameters ?? []).map((reference) => {
    const { name, in: place, required, schema } = follow(rest, reference);
    return {
      name,
      in: place,
      required,
      schema: schemaOf({ content: { "application/json": { schema } } }) ?? {},
    };
  });
  const responses = Object.entries(published.responses).map(([status, reply]) => [status, schemaOf(reply)]);
  return {
    parameters,
    body: schemaOf(published.requestBody),
    bodyRequired: published.requestBody?.required ?? false,
    responses: Object.fromEntries(responses),
  };
}

/** One entry a line keeps the file small and its diffs readable. */
function serialise(extract: Extract): string {
  const sections = Object.entries(extract).map(([section, entries]) => {
    const lines = Object.keys(entries)
      .sort()
      .map((key) => `${JSON.stringify(key)}:${JSON.stringify(entries[key])}`);
    return `"${section}":{\n${lines.join(",\n")}\n}`;
  });
  return `{\n${sections.join(",\n")}\n}\n`;
}

const rest = download(REST_PACKAGE);
const hooks = download(WEBHOOK_PACKAGE);
const extract: Extract = { operations: {}, webhooks: {}, schemas: {} };

for (const { route } of routes) {
  extract.operations[route] = extractOperation(rest.description, route, extract.schemas);
}
const payloadOf = converterFor(hooks.description, "hook-", extract.schemas);
for (const [event, actions] of Object.entries(WEBHOOKS)) {
  for (const action of actions) {
    const name = action ? `${event}.${action}` : event;
    const published = hooks.description.webhooks[name.replace(/[._]/g, "-")];
    const schema = payloadOf(published?.post.requestBody);
    if (!schema) throw new Error(`${WEBHOOK_PACKAGE} does not describe ${name}`);
    extract.webhooks[name] = schema;
  }
}

writeFileSync(join(fixtures, "github-spec.json"), serialise(extract));
writeFileSync(
  join(fixtures, "NOTICE"),
  `github-spec.json is written by scripts/extract-github-spec.ts. It is an extract of GitHub's OpenAPI
description (https://github.com/github/rest-api-description, MIT licence), as published in
${REST_PACKAGE} and ${WEBHOOK_PACKAGE}. Unused operations, descriptions and
examples are left out, and \`nullable\` is rewritten as JSON Schema.

${[...new Set([rest.licence, hooks.licence])].join("\n")}`,
);
