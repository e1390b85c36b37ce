import { z } from "zod";
import { decodeText } from "../../core/text.ts";
import { type Api, orNullOn } from "./api.ts";

const contentSchema = z.union([
  z.object({ type: z.literal("file"), size: z.number(), content: z.string() }),
  z.unknown().transform(() => null),
]);

export type SettingsFile =
  { kind: "text"; text: string } | { kind: "missing" } | { kind: "unusable"; problem: string };

/** Reads from the default branch, so that a pull request cannot change the rules that it is judged by. */
export async function readSettingsFile(api: Api, path: string, maxBytes: number): Promise<SettingsFile> {
  const boxed = contentSchema.transform((file) => ({ file }));
  const reply = await orNullOn([404], api.get("/contents/{path}", { path }, boxed));
  if (reply === null) return { kind: "missing" };
  if (reply.file === null)
    return { kind: "unusable", problem: "It is not a regular file. Replace it with one." };
  if (reply.file.size > maxBytes) {
    return { kind: "unusable", problem: `The file is over the limit of ${maxBytes} bytes. Shorten it.` };
  }
  return { kind: "text", text: decodeText(Buffer.from(reply.file.content, "base64")) };
}
