import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../personas/", import.meta.url);

/** The built-in persona files, by name. The build replaces this module with its value. */
export const personaFiles: Record<string, string> = Object.fromEntries(
  readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .sort()
    .map((name) => [name, readFileSync(new URL(name, folder), "utf8")]),
);
