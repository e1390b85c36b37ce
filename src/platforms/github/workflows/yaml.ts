import { parse } from "yaml";

export type Mapping = Record<string, unknown>;

/** The workflow, or the problem with it. */
export function parseWorkflow(yamlText: string): Mapping | string {
  try {
    const workflow: unknown = parse(yamlText, { merge: true, logLevel: "error" });
    // The round trip throws on an alias that contains itself, which no walk would get to the end of.
    if (isMapping(workflow)) return JSON.parse(JSON.stringify(workflow));
    return "The file holds no workflow; start again from Lateral's example gate workflow.";
  } catch (error) {
    const line = mapping(list(mapping(error).linePos)[0]).line;
    return `The workflow is not valid YAML; correct its syntax${line ? ` near line ${line}` : ""}.`;
  }
}

export function stepsOf(job: unknown): Mapping[] {
  return list(mapping(job).steps).map(mapping);
}

export function triggersOf({ on }: Mapping): Mapping {
  return isMapping(on) ? on : Object.fromEntries(list(on).map((event) => [text(event), null]));
}

export function dispatchInputsOf(workflow: Mapping): Mapping {
  return mapping(mapping(triggersOf(workflow).workflow_dispatch).inputs);
}

export function expression(body: string): string {
  return `\${{ ${body} }}`;
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapping(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

export function list(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

/** A scalar as GitHub reads it where it wants text. */
export function text(value: unknown): string {
  return typeof value === "object" || value === undefined ? "" : String(value);
}

export function mapValues(values: unknown, change: (value: unknown, key: string) => unknown): Mapping {
  return Object.fromEntries(Object.entries(mapping(values)).map(([key, value]) => [key, change(value, key)]));
}

export function without(values: unknown, ...keys: string[]): Mapping {
  return Object.fromEntries(Object.entries(mapping(values)).filter(([key]) => !keys.includes(key)));
}

/** Leaves out empty texts too, which GitHub takes from an expression but not as written. */
export function filled(values: Mapping): Mapping {
  return compact(mapValues(values, (value) => (value === "" ? undefined : value)));
}

/** Leaves out the keys that hold nothing. */
export function compact(values: Mapping): Mapping {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(values).filter(([, value]) => !isEmpty(value)));
}
