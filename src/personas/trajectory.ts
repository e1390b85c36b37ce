import type { Message, ToolCall } from "../core/model.ts";
import { capitalised, fenced } from "../core/text.ts";
import { redact } from "../redact/redact.ts";
import { readCall } from "./tools.ts";

/** A conversation as a person reads it: the steps, and then what the persona was told at the start. */
export function trajectoryOf(persona: string, [, opening, ...steps]: Message[]): string {
  let step = 0;
  const parts = steps.flatMap((message) =>
    message.role === "assistant"
      ? [
          `## Step ${++step}`,
          ...(message.content ? [fenced(message.content)] : []),
          ...(message.calls ?? []).map(shown),
        ]
      : [message.content],
  );
  const text = [
    `# The ${capitalised(persona)}`,
    ...parts,
    "## What it was told at the start",
    opening?.content,
  ];
  return redact(`${text.join("\n\n")}\n`);
}

/** Decoded, since JSON's escapes are hard to read and would hide a secret from redaction. */
function shown(given: ToolCall): string {
  const { tool, ...rest } = readCall(given);
  const fields = Object.entries(("edits" in rest && rest.edits[0]) || rest).filter(
    ([, value]) => value != null,
  );
  const lines = fields.map(([name, value]) => `${name}:${`${value}`.includes("\n") ? "\n" : " "}${value}`);
  return `**${tool}**\n${fenced(lines.join("\n"))}`;
}
