import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { linesOf, replacementsBetween } from "./patch-lines.ts";

const HEADING = "GIT binary patch\n";
const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** A row starts with the letter whose place here, counted from 1, is its number of bytes. */
const ROW_LENGTHS = BASE85.slice(10, 62);
const MAX_INSERT_BYTES = 0x7f;
const MAX_COPY_BYTES = 0xffff;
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
  const ids = [before, after].map((text) => blobId(text === null ? null : Buffer.from(text, "latin1")));
  return `index ${ids.join("..")}\n${HEADING}${block(before, after)}${block(after, before)}`;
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
  return inserted.reduce((count, bytes) => count + linesOf(bytes.toString("latin1")).length, 0);
}

function block(from: string | null, to: string | null): string {
  const [kind, data] = from && to ? ["delta", delta(from, to)] : ["literal", Buffer.from(to ?? "", "latin1")];
  const packed = deflateSync(data);
  let rows = "";
  for (let at = 0; at < packed.length; at += ROW_LENGTHS.length) {
    rows += `${encodeRow(packed.subarray(at, at + ROW_LENGTHS.length))}\n`;
  }
  return `${kind} ${data.length}\n${rows}\n`;
}

function delta(from: string, to: string): Buffer {
  const before = linesOf(from);
  const bytes = [...sizeBytes(from.length), ...sizeBytes(to.length)];
  const sizeOf = (start: number, end: number): number => before.slice(start, end).join("").length;
  const fileEnd = { start: before.length, end: before.length, lines: [] };
  let [line, offset] = [0, 0];
  for (const { start, end, lines } of [...replacementsBetween(before, linesOf(to)), fileEnd]) {
    for (let left = sizeOf(line, start); left > 0; left -= MAX_COPY_BYTES) {
      const length = Math.min(left, MAX_COPY_BYTES);
      // The first byte announces a copy with four bytes of offset and two of length.
      bytes.push(0xbf, offset, offset >> 8, offset >> 16, offset >> 24, length, length >> 8);
      offset += length;
    }
    const added = Buffer.from(lines.join(""), "latin1");
    for (let at = 0; at < added.length; at += MAX_INSERT_BYTES) {
      const part = added.subarray(at, at + MAX_INSERT_BYTES);
      bytes.push(part.length, ...part);
    }
    [line, offset] = [end, offset + sizeOf(start, end)];
  }
  return Buffer.from(bytes);
}

function sizeBytes(size: number): number[] {
  return size < 0x80 ? [size] : [0x80 | (size & 0x7f), ...sizeBytes(size >> 7)];
}

function blocksIn(section: string): (Piece[] | null)[] {
  const blocks = section.slice(section.indexOf(`\n${HEADING}`) + HEADING.length + 1).split("\n\n", 2);
  return blocks.map((text) => {
    const [title = "", ...rows] = text.trimEnd().split("\n");
    try {
      const data = inflateSync(Buffer.concat(rows.map(decodeRow)), { maxOutputLength: MAX_FILE_BYTES });
      return title.startsWith("delta ") ? piecesOf(data) : [data];
    } catch {
      // Damaged or oversized data applies to no tree.
      return null;
    }
  });
}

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

function encodeRow(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let row = ROW_LENGTHS.charAt(bytes.length - 1);
  for (let at = 0; at < padded.length; at += 4) {
    const word = padded.readUInt32BE(at);
    for (let power = 4; power >= 0; power--) row += BASE85.charAt(Math.floor(word / 85 ** power) % 85);
  }
  return row;
}

function decodeRow(row: string): Buffer {
  const words = row.slice(1).match(/.{5}/g) ?? [];
  const bytes = Buffer.alloc(4 * words.length);
  for (const [index, word] of words.entries()) {
    const value = [...word].reduce((sum, digit) => sum * 85 + BASE85.indexOf(digit), 0);
    bytes.writeUInt32BE(value, 4 * index);
  }
  return bytes.subarray(0, ROW_LENGTHS.indexOf(row.charAt(0)) + 1);
}
