import { maskAssignments } from "./assignments.ts";

/** `password:` alone or before a block scalar's sign, or `name: DB_PASSWORD` as Kubernetes has it. */
const NAME_LINE = /^[+-]?[ \t]*(?:- )?(?:name: ["']?([\w.-]+)["']?|["']?([\w.-]+)["']?:(?: [|>][+-]?)?)\r?$/;
/** One scalar, not the first key of a mapping. */
const VALUE_LINE = /^([+-]?[ \t]+(value: )?)("[^"]*"|'[^']*'|\S*[^\s:])(\r?)$/;
const MAX_NAME_LINE_CHARS = 200;

/** Hides a YAML value whose name is on the line before. */
export function maskAfterName(previous: string, line: string): string {
  if (previous.length > MAX_NAME_LINE_CHARS) return line;
  const [, variable, key] = NAME_LINE.exec(previous) ?? [];
  const name = variable ?? key;
  if (name === undefined) return line;
  const [, before, label, value, end] = VALUE_LINE.exec(line) ?? [];
  if (value === undefined || (label === undefined) !== (variable === undefined)) return line;
  return `${before}${maskAssignments(`${name}: ${value}`).slice(`${name}: `.length)}${end}`;
}

export function maskNextLines(text: string): string {
  if (!text.includes("\n")) return text;
  return text
    .split("\n")
    .map((line, at, lines) => maskAfterName(lines[at - 1] ?? "", line))
    .join("\n");
}
