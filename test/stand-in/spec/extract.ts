import { readFileSync } from "node:fs";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export interface Parameter {
  name: string;
  in: "path" | "query";
  required?: boolean;
  schema: Schema;
}

export interface Operation {
  parameters: Parameter[];
  body: Schema | null;
  bodyRequired: boolean;
  responses: Record<string, Schema | null>;
}

/** The part of GitHub's published description that `scripts/extract-github-spec.ts` keeps. */
export interface Extract {
  operations: Record<string, Operation>;
  webhooks: Record<string, Schema>;
  schemas: Record<string, Schema>;
}

let loaded: Extract | undefined;

export function extract(): Extract {
  loaded ??= corrected(
    JSON.parse(readFileSync(new URL("../fixtures/github-spec.json", import.meta.url), "utf8")),
  );
  return loaded;
}

/** The description wants an installation's account to be a user and an enterprise at once. It is one of them. */
function corrected(description: Extract): Extract {
  const account = description.schemas.installation?.properties?.account;
  if (account) account.anyOf = account.anyOf?.flatMap((option) => option.allOf ?? option);
  return description;
}

export function operationFor(route: string): Operation {
  const operation = extract().operations[route];
  if (!operation) throw new Error(`${route} is not in the extract: run scripts/extract-github-spec.ts`);
  return operation;
}

export function resolve(schema: Schema): Schema {
  return schema.$ref ? resolve(extract().schemas[schema.$ref] ?? {}) : schema;
}
