/** The message says what is wrong and what to do, and reads on from the name of the file. */
export class NotALogError extends Error {}

export type Format = "gzip" | "utf-8" | "utf-16le" | "utf-16be";

const PASS_TEXT = "Pass the text of the failed job's log.";
export const BINARY: string = `is binary, not a text log. ${PASS_TEXT}`;
const unpack = (tool: string): string => `Unpack it with ${tool}, and pass the failed job's log.`;

// biome-ignore lint/suspicious/noControlCharactersInRegex: the codes that terminals and text have no use for
const CONTROL_CODE = /[\x00-\x06\x0e-\x1a\x1c-\x1f\x7f]/g;

const SIGNATURES: [hex: string, what: string, remedy: string, offset?: number][] = [
  ["504b0304", "a zip archive", unpack("unzip")],
  ["504b0506", "a zip archive with no files", "Download the logs again."],
  ["757374617200", "a tar archive", unpack("tar"), 257],
  ["7573746172202000", "a tar archive", unpack("tar"), 257],
  ["377abcaf271c", "a 7z archive", unpack("7z")],
  ["fd377a585a00", "compressed with xz", unpack("unxz")],
  ["28b52ffd", "compressed with zstd", unpack("unzstd")],
  ["314159265359", "compressed with bzip2", unpack("bunzip2"), 4],
  ["89504e47", "binary (a PNG image)", PASS_TEXT],
  ["ffd8ff", "binary (a JPEG image)", PASS_TEXT],
  ["255044462d", "binary (a PDF document)", PASS_TEXT],
  ["7f454c46", "binary (a program)", PASS_TEXT],
  ["fffe0000", "in UTF-32", "Save it as UTF-8."],
  ["0000feff", "in UTF-32", "Save it as UTF-8."],
];

/** Judges by the first bytes alone, since names lie and pipes have none. Throws for what is not a log. */
export function formatOf(head: Buffer): Format {
  const has = (hex: string, offset = 0): boolean =>
    head.toString("hex", offset, offset + hex.length / 2) === hex;
  if (has("1f8b")) return "gzip";
  for (const [hex, what, remedy, offset] of SIGNATURES) {
    if (has(hex, offset)) throw new NotALogError(`is ${what}. ${remedy}`);
  }
  // Without a zero byte there is no ASCII in it as UTF-16, so what looks like a mark is two stray bytes.
  const marked = head.includes(0) && (has("fffe") ? "utf-16le" : has("feff") ? "utf-16be" : null);
  const encoding = marked || unmarkedEncoding(head);
  if (isBinary(new TextDecoder(encoding).decode(head))) throw new NotALogError(BINARY);
  return encoding;
}

/** In UTF-16 each ASCII character has a zero byte beside it, always on the same side. */
function unmarkedEncoding(head: Buffer): Format {
  const isAscii = (unit: number): boolean => unit >= 0x09 && unit < 0x7f;
  let little = 0;
  let big = 0;
  for (let at = 0; at + 1 < head.length; at += 2) {
    if (isAscii(head.readUInt16LE(at))) little++;
    else if (isAscii(head.readUInt16BE(at))) big++;
  }
  if (Math.max(little, big) <= head.length / 8) return "utf-8";
  return little >= big ? "utf-16le" : "utf-16be";
}

/** Logs do hold stray bytes, and text in a legacy encoding is invalid throughout but has no control codes. */
function isBinary(sample: string): boolean {
  // A crash or a rotation leaves long runs of zeros in a log that is otherwise sound.
  const text = sample.replace(/\0{9,}/g, "\0".repeat(8));
  const controls = text.match(CONTROL_CODE)?.length ?? 0;
  const invalid = text.match(/\ufffd/g)?.length ?? 0;
  const isHole = controls === text.length && sample.length > text.length;
  return !isHole && controls > text.length / 50 && controls + invalid > text.length / 3;
}
