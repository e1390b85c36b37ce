import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { BINARY, formatOf, NotALogError } from "./decode-format.ts";
import { repairUtf8 } from "./decode-utf8.ts";

const HEAD_BYTES = 32 * 1024;
/** A download can gzip what was gzipped already. Deeper than this, the file is a trap. */
const MAX_GZIP_LAYERS = 3;

type Chunks = AsyncIterable<Buffer>;

/**
 * Turns a log as it was saved into UTF-8, a chunk at a time. Throws `NotALogError` for a file that is empty,
 * damaged or not text; an error of the stream itself is passed on.
 */
export async function* decodeLog(chunks: Chunks): AsyncGenerator<Buffer> {
  let hasText = false;
  let hasControls = false;
  for await (const chunk of await toUtf8(chunks, MAX_GZIP_LAYERS)) {
    if (!hasText) {
      const text = chunk.toString();
      hasText = /[^\s\p{Cc}]/u.test(text);
      hasControls ||= /\S/.test(text);
    }
    yield chunk;
  }
  if (hasText) return;
  throw new NotALogError(
    hasControls ? BINARY : "is empty, or only white space. Save the failed job's log again.",
  );
}

async function toUtf8(chunks: Chunks, gzipLayersLeft: number): Promise<Chunks> {
  const { head, all } = await peek(chunks);
  const format = formatOf(head);
  if (format === "utf-8") return repairUtf8(all);
  if (format !== "gzip") return transcode(all, format);
  if (gzipLayersLeft === 0) throw new NotALogError("is gzipped many times over. Unpack it with gunzip.");
  return toUtf8(gunzip(all), gzipLayersLeft - 1);
}

/** A pipe cannot be read twice, so the first bytes are kept and handed on again. */
async function peek(chunks: Chunks): Promise<{ head: Buffer; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const taken: Buffer[] = [];
  let size = 0;
  while (size < HEAD_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    taken.push(value);
    size += value.length;
  }
  async function* all(): Chunks {
    yield* taken.splice(0);
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: Buffer.concat(taken, Math.min(size, HEAD_BYTES)), all: all() };
}

async function* gunzip(chunks: Chunks): Chunks {
  try {
    // An error on either side destroys the last stream, which throws it here.
    yield* pipeline(chunks, createGunzip({ chunkSize: 64 * 1024 }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    const state = code === "Z_BUF_ERROR" ? "truncated" : "damaged";
    throw new NotALogError(`is a ${state} gzip file (${message}). Download it again.`);
  }
}

async function* transcode(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  // There is no last flush, so half a character at the end of a cut file is dropped.
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}
