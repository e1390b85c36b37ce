import { oneLine } from "../core/text.ts";
import { maskAssignments } from "./assignments.ts";
import { maskNextLines } from "./next-line.ts";
import { maskPlaces } from "./places.ts";
import { PrivateKeyMask } from "./private-keys.ts";
import { maskTokens } from "./tokens.ts";

/** Hides credentials in a log, a diff or a source file. Keeps the line count, and takes linear time. */
export function redact(text: string): string {
  return maskNextLines(maskAssignments(maskPlaces(maskTokens(maskPrivateKeys(text)))));
}

/** Untrusted words, made fit to keep. Redacts before cutting, since half a credential would not be recognised. */
export function redactedLine(text: string, maxChars: number): string {
  return oneLine(redact(text), maxChars);
}

function maskPrivateKeys(text: string): string {
  if (!text.includes("PRIVATE KEY")) return text;
  const keys = new PrivateKeyMask();
  return text.replace(/[^\r\n]+/g, (line) => keys.apply(line));
}
