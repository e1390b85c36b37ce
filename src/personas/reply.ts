import { type ParseError, parseTree } from "jsonc-parser";
import { z } from "zod";
import { oneLine } from "../core/text.ts";

const MAX_REPLY_CHARS = 400_000;
const MOST_OBJECTS_TRIED = 50;

const words = z
  .string()
  .nullish()
  .transform((text) => text ?? "");
const wordList = z
  .union([z.array(z.string()), z.string().transform((text) => [text])])
  .nullish()
  .transform((items) => (items ?? []).filter((item) => item.trim() !== ""));

/** `replace` has no default: a forgotten one must not read as "delete the file". */
export const editSchema = z.object({
  path: z.string().min(1),
  search: z.string(),
  replace: z.string().nullable(),
});

/** Servers that ignore a schema leave out empty fields, so absence counts as empty. */
export const submissionSchema = z.object({
  title: words,
  diagnosis: words,
  assumption: words,
  questions: wordList,
});

const replySchema = submissionSchema.extend({
  read: wordList,
  grep: wordList,
  run: wordList,
  edits: z
    .array(editSchema)
    .max(100)
    .nullish()
    .transform((edits) => edits ?? []),
});

export type Edit = z.infer<typeof editSchema>;
export type Submission = z.infer<typeof submissionSchema>;
export type PersonaReply = z.infer<typeof replySchema>;
export type ParsedReply = { ok: true; reply: PersonaReply } | { ok: false; problem: string };

export const strictObject = (properties: Record<string, unknown>): Record<string, unknown> => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const text = { type: "string" };
const texts = { type: "array", items: text };

/** Only keywords that every server takes. The diagnosis precedes the edits, so that a model reasons first. */
export const REPLY_JSON_SCHEMA: Record<string, unknown> = strictObject({
  read: texts,
  grep: texts,
  run: texts,
  diagnosis: text,
  assumption: text,
  title: text,
  edits: {
    type: "array",
    items: strictObject({ path: text, search: text, replace: { type: ["string", "null"] } }),
  },
  questions: texts,
});

/** Finds the reply whether it is bare, fenced, wrapped in prose or preceded by the model's thinking. */
export function parseReply(content: string): ParsedReply {
  if (content.length > MAX_REPLY_CHARS)
    return { ok: false, problem: `it is over ${MAX_REPLY_CHARS} characters` };
  // A model that drafts before it answers puts the answer last.
  const object = jsonObjectsIn(content).findLast((found) =>
    Object.keys(replySchema.shape).some((key) => key in found),
  );
  if (!object) return { ok: false, problem: "it holds no complete JSON object of the required shape" };
  const parsed = replySchema.safeParse(object);
  if (parsed.success) return { ok: true, reply: parsed.data };
  const [issue] = parsed.error.issues;
  return {
    ok: false,
    problem: oneLine(`its field ${issue?.path.join(".")} is wrong (${issue?.message})`, 200),
  };
}

/** None if the text was cut off inside an object: a draft before it, or a part of it, is not the answer. */
export function jsonObjectsIn(reply: string): object[] {
  const content = reply.slice(0, MAX_REPLY_CHARS).replace(/^\s*<think>.*?(?:<\/think>|$)/s, "");
  const objects: object[] = [];
  const opening = /\{\s*"/g;
  for (let tries = 0; tries < MOST_OBJECTS_TRIED; tries++) {
    const start = opening.exec(content)?.index;
    if (start === undefined) break;
    const rest = content.slice(start);
    const errors: ParseError[] = [];
    try {
      // The library forgives mistakes, so it only says where the object ends.
      const length = parseTree(rest, errors)?.length ?? 0;
      objects.push(JSON.parse(rest.slice(0, length)));
      opening.lastIndex = start + length;
    } catch {
      // After a mistake that is not at the very end, such as braces in prose, the answer may still follow.
      const [first] = errors;
      if (first && first.offset + first.length >= rest.length) return [];
    }
  }
  return objects;
}
