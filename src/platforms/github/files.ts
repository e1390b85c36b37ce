import { z } from "zod";
import { CONFIG_PATH, MAX_CONFIG_BYTES } from "../../core/config.ts";
import { once } from "../../core/memo.ts";
import { MAX_PERSONA_BYTES, PERSONA_FOLDER, type PersonaFiles } from "../../core/persona.ts";
import {
  collectPersonaFiles,
  configIn,
  NOT_A_FILE,
  type SettingsFile,
  tooLarge,
} from "../../core/settings-files.ts";
import { decodeText } from "../../core/text.ts";
import type { SettingsReader } from "../../triage/ports.ts";
import { type Api, orNullOn } from "./api.ts";
import { WORKFLOW_FOLDER } from "./setup/workflows.ts";
import { MAX_WORKFLOW_BYTES } from "./workflows/audit.ts";

const contentSchema = z.union([
  z.object({ type: z.literal("file"), size: z.number(), content: z.string() }),
  z.unknown().transform(() => null),
]);

/** Without `ref`, reads from the default branch, so that a pull request cannot change the rules that it is judged by. */
export async function readSettingsFile(
  api: Api,
  path: string,
  maxBytes: number,
  ref?: string,
): Promise<SettingsFile> {
  const boxed = contentSchema.transform((file) => ({ file }));
  const reply = await orNullOn([404], api.get("/contents/{path}", { path, ...(ref && { ref }) }, boxed));
  if (reply === null) return { kind: "missing" };
  if (reply.file === null) return NOT_A_FILE;
  if (reply.file.size > maxBytes) return tooLarge(maxBytes);
  return { kind: "text", text: decodeText(Buffer.from(reply.file.content, "base64")) };
}

export function readWorkflowFile(api: Api, name: string, ref?: string): Promise<SettingsFile> {
  return readSettingsFile(api, `${WORKFLOW_FOLDER}/${name}`, MAX_WORKFLOW_BYTES, ref);
}

const folderSchema = z.union([z.array(z.object({ name: z.string() })), z.unknown().transform(() => [])]);

export async function readPersonaFiles(api: Api): Promise<PersonaFiles> {
  const entries = await orNullOn([404], api.get("/contents/{path}", { path: PERSONA_FOLDER }, folderSchema));
  const names = (entries ?? []).map(({ name }) => name);
  return collectPersonaFiles(names, (path) => readSettingsFile(api, path, MAX_PERSONA_BYTES));
}

/** Reads from the default branch. */
export function gitHubSettings(api: Api): SettingsReader {
  return {
    config: once(async () => configIn(await readSettingsFile(api, CONFIG_PATH, MAX_CONFIG_BYTES))),
    personaFiles: once(() => readPersonaFiles(api)),
  };
}
