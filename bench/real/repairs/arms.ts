import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CONFIG_PATH } from "../../../src/core/config.ts";
import { PERSONA_FOLDER } from "../../../src/core/persona.ts";
import { builtInPersonas } from "../../../src/library/built-in-personas.ts";

export const PERSONAS: string[] = builtInPersonas().map(({ name }) => name);
export const ARMS: string[] = ["released", "no-persona", "best-fit", "all-five", ...PERSONAS];

/** The same for every arm, and valid for the release, so that arms can share a built case. */
const SETTINGS = {
  [CONFIG_PATH]: "limits:\n  personaSeconds: 7200\n",
  [`${PERSONA_FOLDER}/no-persona.md`]: "Find the cause and fix it.\n",
};

export function personaFlags(arm: string): string[] {
  if (arm === "best-fit") return [];
  // `all` would ask the file of the no-persona arm too.
  return ["--persona", arm === "released" || arm === "all-five" ? PERSONAS.join(",") : arm];
}

export function writeSettings(repository: string): void {
  for (const [path, text] of Object.entries(SETTINGS)) {
    const file = join(repository, path);
    if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
    appendFileSync(join(repository, ".git/info/exclude"), `/${path}\n`);
    mkdirSync(dirname(file), { recursive: true });
    // Another process's run may read the file at any moment.
    const unfinished = join(repository, `.git/settings-${process.pid}`);
    writeFileSync(unfinished, text);
    renameSync(unfinished, file);
  }
}
