import { clip } from "../core/text.ts";

const MAX_LENGTH = 300;
const MIN_DISTINCTIVE_LENGTH = 8;
const MASK = "***";

/** Makes text that may quote a server into one short line that is safe to post. */
export function safeDetail(text: string, secrets: readonly string[]): string {
  // Longest first, or a secret that contains another would be left half shown.
  const line = secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replace(patternFor(secret), MASK), text)
    .replace(/(?<=:\/\/)[^\s/]+@/g, `${MASK}@`)
    .replace(/\bsk-[\w*.-]{6,}/g, MASK)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return clip(line, MAX_LENGTH);
}

/** Local servers are often given a key such as "x", which must not be cut out of every word. */
function patternFor(secret: string): RegExp {
  const literal = RegExp.escape(secret);
  return new RegExp(secret.length < MIN_DISTINCTIVE_LENGTH ? `(?<!\\w)${literal}(?!\\w)` : literal, "g");
}
