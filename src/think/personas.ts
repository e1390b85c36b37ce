import { parse } from "yaml";
import { z } from "zod";
import { type Persona, personaHeaderSchema } from "../core/persona.ts";

/** Reads a persona file: YAML front matter, then the prompt. */
export function parsePersona(fileName: string, text: string): Persona {
  const [, header, body = ""] = /^\uFEFF?---\r?\n(.*?)\r?\n---\r?\n(.*)$/s.exec(text) ?? [];
  if (header === undefined || body.trim() === "") {
    throw new Error(`${fileName} needs front matter between two --- lines, and a prompt below it.`);
  }
  const parsed = personaHeaderSchema.safeParse(parse(header));
  if (!parsed.success)
    throw new Error(`${fileName} has wrong front matter: ${z.prettifyError(parsed.error)}`);
  return { ...parsed.data, prompt: body.replaceAll("\r\n", "\n").trim() };
}
