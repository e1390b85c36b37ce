import { isAscii, isUtf8 } from "node:buffer";

/** On bytes read as Latin-1: a whole UTF-8 character, or else one byte that belongs to none. */
const CHARACTER_OR_STRAY =
  /((?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf])|[\x80-\xff]/g;
/** Windows-1252 from 0x80 to 0x9f, with a space where it has no character. The rest is Latin-1. */
const WINDOWS_1252 = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
/** Halves of a UTF-16 byte-order mark, far more often than they are "þ" and "ÿ". */
const FIRST_MARK_BYTE = 0xfe;

/**
 * Passes valid UTF-8 on untouched. Other bytes are read as Windows-1252, which is what Windows calls "ANSI",
 * until the log shows itself to be UTF-8. From then on they are strays, and are dropped.
 */
export async function* repairUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let provenUtf8 = false;
  const repair = (bytes: Buffer): Buffer => {
    if (isUtf8(bytes)) {
      provenUtf8 ||= !isAscii(bytes);
      return bytes;
    }
    const text = bytes.toString("latin1").replace(CHARACTER_OR_STRAY, (byte, character?: string) => {
      provenUtf8 ||= character !== undefined;
      return character ?? (provenUtf8 ? "" : (LEGACY_CHARACTERS[byte.charCodeAt(0) - 0x80] ?? ""));
    });
    return Buffer.from(text, "latin1");
  };

  let carried: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = carried.length === 0 ? chunk : Buffer.concat([carried, chunk]);
    const end = endOfWholeCharacters(bytes);
    carried = bytes.subarray(end);
    yield repair(bytes.subarray(0, end));
  }
  yield repair(carried);
}

/** Each byte's character in UTF-8, again as Latin-1. */
const LEGACY_CHARACTERS = Array.from({ length: FIRST_MARK_BYTE - 0x80 }, (_, index) => {
  const character = WINDOWS_1252[index] ?? String.fromCharCode(0x80 + index);
  return character === " " ? "" : Buffer.from(character).toString("latin1");
});

function endOfWholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes.readUInt8(bytes.length - back);
    // The leading one bits of a character's first byte give its length.
    if (byte >= 0xc0 && Math.clz32(~byte << 24) > back) return bytes.length - back;
  }
  return bytes.length;
}
