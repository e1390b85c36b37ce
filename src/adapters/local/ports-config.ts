import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import {
  CONFIG_PATH,
  type ConfigResult,
  MAX_CONFIG_BYTES,
  parseConfig,
  TOO_LARGE,
} from "../../core/config.ts";
import { decodeText } from "../../core/text.ts";

/** Reads the config from the working tree: here the user is the maintainer. */
export async function readLocalConfig(root: string): Promise<ConfigResult> {
  const path = join(root, CONFIG_PATH);
  const file = await stat(path).catch(() => null);
  if (file === null) return parseConfig(null);
  if (!file.isFile()) return { ok: false, problems: ["It is not a regular file. Replace it with one."] };
  return file.size > MAX_CONFIG_BYTES
    ? { ok: false, problems: [TOO_LARGE] }
    : parseConfig(decodeText(await readFile(path)));
}
