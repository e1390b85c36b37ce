import { type ConfigResult, parseConfig } from "./config.ts";
import { MAX_PERSONA_FILES, PERSONA_FOLDER, type PersonaFiles } from "./persona.ts";

export type SettingsFile =
  { kind: "text"; text: string } | { kind: "missing" } | { kind: "unusable"; problem: string };

export const NOT_A_FILE: SettingsFile = {
  kind: "unusable",
  problem: "It is not a regular file. Replace it with one.",
};

export function tooLarge(maxBytes: number): SettingsFile {
  return { kind: "unusable", problem: `The file is over the limit of ${maxBytes} bytes. Shorten it.` };
}

export function configIn(file: SettingsFile): ConfigResult {
  if (file.kind === "unusable") return { ok: false, problems: [file.problem] };
  return parseConfig(file.kind === "text" ? file.text : null);
}

/** Reads the personas among the entries of their folder. A README there is not one. */
export async function collectPersonaFiles(
  entries: string[],
  read: (path: string) => Promise<SettingsFile>,
): Promise<PersonaFiles> {
  const names = entries.filter((name) => /\.md$/i.test(name) && !/^readme\./i.test(name)).sort();
  if (names.length > MAX_PERSONA_FILES) {
    return {
      files: {},
      problems: [`\`${PERSONA_FOLDER}\` has over ${MAX_PERSONA_FILES} personas. Remove some.`],
    };
  }
  const found: PersonaFiles = { files: {}, problems: [] };
  for (const name of names) {
    const file = await read(`${PERSONA_FOLDER}/${name}`);
    if (file.kind === "text") found.files[name] = file.text;
    if (file.kind === "unusable")
      found.problems.push(`\`${PERSONA_FOLDER}/${name}\` cannot be used. ${file.problem}`);
  }
  return found;
}
