import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { decode, encode } from "@alttiri/base85";

const HEADING = "GIT binary patch\n";
const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** A row starts with the letter whose place here, counted from 1, is its number of bytes. */
const ROW_LENGTHS = BASE85.slice(10, 62);
const MAX_FILE_BYTES = 1 << 26;

/** Bytes to put in, or a range of the old file to keep. */
type Piece = Buffer | { offset: number; length: number };

/** The name that git gives to these contents; all zeros for no file. */
export function blobId(bytes: Buffer | null): string {
  if (bytes === null) return "0".repeat(40);
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export function isBinaryPatch(section: string): boolean {
  return section.includes(`\n${HEADING}`);
}

/** What follows a file's header in git's binary format, for texts with one character per byte. */
export function binaryPatch(before: string | null, after: string | null): string {
  const sides = [before, after].map((text) => (text === null ? null : Buffer.from(text, "latin1")));
  return `index ${sides.map(blobId).join("..")}\n${HEADING}${sides.map(literalBlock).reverse().join("")}`;
}

/** Null unless both the old and the new contents are those that the patch names. */
export function applyBinaryPatch(section: string, before: Buffer | null): Buffer | null {
  const [, oldId, newId] = /\nindex ([\da-f]{40})\.\.([\da-f]{40})/.exec(section) ?? [];
  const [pieces] = blocksIn(section);
  if (!pieces || oldId !== blobId(before)) return null;
  if (pieces.reduce((size, { length }) => size + length, 0) > MAX_FILE_BYTES) return null;
  const old = before ?? Buffer.alloc(0);
  const after = Buffer.concat(
    pieces.map((piece) =>
      Buffer.isBuffer(piece) ? piece : old.subarray(piece.offset).subarray(0, piece.length),
    ),
  );
  return newId === blobId(after) || (newId === blobId(null) && after.length === 0) ? after : null;
}

/** The first block inserts the added lines; the second, which undoes it, inserts the removed ones. */
export function binaryLineCount(section: string): number {
  const inserted = blocksIn(section).map((pieces) => Buffer.concat((pieces ?? []).filter(Buffer.isBuffer)));
  return inserted.reduce(
    (count, bytes) => count + (bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g)?.length ?? 0),
    0,
  );
}

function literalBlock(bytes: Buffer | null): string {
  const packed = deflateSync(bytes ?? "");
  let rows = "";
  for (let at = 0; at < packed.length; at += ROW_LENGTHS.length) {
    const row = packed.subarray(at, at + ROW_LENGTHS.length);
    const padded = Buffer.concat([row], Math.ceil(row.length / 4) * 4);
    rows += `${ROW_LENGTHS[row.length - 1]}${encode(padded, BASE85)}\n`;
  }
  return `literal ${bytes?.length ?? 0}\n${rows}\n`;
}

function blocksIn(section: string): (Piece[] | null)[] {
  const blocks = section.slice(section.indexOf(`\n${HEADING}`) + HEADING.length + 1).split("\n\n", 2);
  return blocks.map((text) => {
    const [title = "", ...rows] = text.trimEnd().split("\n");
    try {
      // Only the last row is padded, and zlib stops before the padding.
      const packed = decode(rows.map((row) => row.slice(1)).join(""), BASE85);
      const data = inflateSync(packed, { maxOutputLength: MAX_FILE_BYTES });
      return title.startsWith("delta ") ? piecesOf(data) : [data];
    } catch {
      // Damaged or oversized data applies to no tree.
      return null;
    }
  });
}

/** Lateral writes no deltas, but stored ledgers hold them. */
function piecesOf(delta: Buffer): Piece[] {
  let at = 0;
  const next = (): number => delta.readUInt8(at++);
  // Two sizes come first, which the blob ids make redundant.
  for (let sizes = 0; sizes < 2; ) if (next() < 0x80) sizes++;
  const pieces: Piece[] = [];
  while (at < delta.length) {
    const code = next();
    if (code === 0) throw new RangeError("git reserves this instruction");
    const field = (bits: number[]): number =>
      bits.reduce((sum, bit, place) => (code & bit ? sum + next() * 256 ** place : sum), 0);
    if (code & 0x80) pieces.push({ offset: field([1, 2, 4, 8]), length: field([16, 32, 64]) || 0x10000 });
    else {
      pieces.push(delta.subarray(at, at + code));
      at += code;
    }
  }
  return pieces;
}
