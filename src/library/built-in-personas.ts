import type { Persona } from "../core/persona.ts";
import { parsePersona } from "../personas/personas.ts";
import { personaFiles } from "./persona-files.ts";

export function builtInPersonas(): Persona[] {
  return Object.entries(personaFiles).map(([name, text]) => parsePersona(name, text));
}
