import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_PATH, type ConfigResult, MAX_CONFIG_BYTES } from "../core/config.ts";
import { MAX_PERSONA_BYTES, PERSONA_FOLDER, type PersonaFiles } from "../core/persona.ts";
import {
  collectPersonaFiles,
  configIn,
  NOT_A_FILE,
  type SettingsFile,
  tooLarge,
} from "../core/settings-files.ts";
import { decodeText } from "../core/text.ts";

/** Settings come from the working tree: here the user is the maintainer. */
export async function readLocalConfig(root: string): Promise<ConfigResult> {
  return configIn(await readSettingsFile(join(root, CONFIG_PATH), MAX_CONFIG_BYTES));
}

export async function readLocalPersonas(root: string): Promise<PersonaFiles> {
  const entries = await readdir(join(root, PERSONA_FOLDER)).catch(() => []);
  return collectPersonaFiles(entries, (path) => readSettingsFile(join(root, path), MAX_PERSONA_BYTES));
}

async function readSettingsFile(path: string, maxBytes: number): Promise<SettingsFile> {
  const file = await stat(path).catch(() => null);
  if (file === null) return { kind: "missing" };
  if (!file.isFile()) return NOT_A_FILE;
  return file.size > maxBytes ? tooLarge(maxBytes) : { kind: "text", text: decodeText(await readFile(path)) };
}
