import { parse } from "yaml";
import { PERSONA_FOLDER, type Persona, type PersonaFiles, personaHeaderSchema } from "../core/persona.ts";
import { messageOf, oneLine, unique } from "../core/text.ts";

/** Reads a persona file: YAML front matter, if any, then the prompt. The name defaults to the file's. */
export function parsePersona(fileName: string, text: string): Persona {
  const lines = text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .trimStart();
  const [, header = "", body = lines] = /^--- *\n(.*?\n|)--- *(?:\n|$)(.*)$/s.exec(lines) ?? [];
  if (body.trim() === "") throw new Error("it has no prompt. Write one below the front matter");
  const fields: unknown = parse(header) ?? {};
  if (typeof fields !== "object") throw new Error("its front matter must be `key: value` lines");
  const parsed = personaHeaderSchema.safeParse({ name: fileName.replace(/\.md$/i, ""), ...fields });
  if (parsed.success) return { ...parsed.data, prompt: body.trim() };
  throw new Error(
    parsed.error.issues.map(({ path, message }) => [...path.slice(0, 1), message].join(": ")).join("; "),
  );
}

/** Adds a repository's personas to the built-in ones. One with a built-in's name replaces it. */
export function withOwnPersonas(
  builtIn: Persona[],
  own: PersonaFiles,
): { personas: Persona[]; problems: string[] } {
  const byName = new Map(builtIn.map((persona) => [persona.name, persona]));
  const problems = [...own.problems];
  for (const [fileName, text] of Object.entries(own.files)) {
    try {
      const persona = parsePersona(fileName, text);
      byName.set(persona.name, persona);
    } catch (error) {
      const cause = oneLine(messageOf(error).split(":\n")[0] ?? "", 300);
      problems.push(`\`${PERSONA_FOLDER}/${fileName}\` cannot be used: ${cause}.`);
    }
  }
  return { personas: [...byName.values()], problems };
}

/** The personas that a list of names or `all` asks for, or else what is wrong with it. */
export function personasNamed(words: string[], personas: Persona[]): string[] | string {
  const names = personas.map(({ name }) => name);
  const wrong = words.find((word) => word !== "all" && !names.includes(word));
  if (wrong !== undefined) return `'${wrong}' is not a persona. Choose from ${names.join(", ")}, or all.`;
  return words.includes("all") ? names : unique(words);
}
