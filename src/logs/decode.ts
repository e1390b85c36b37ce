import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

/** The message says what is wrong and what to do, and reads on from the name of the file. */
export class NotALogError extends Error {}

const GZIP = "1f8b";
const ENCODING_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
/** A download can gzip what was gzipped already. Deeper than this, the file is a trap. */
const MAX_GZIP_LAYERS = 3;
const SAMPLE_CHARS = 32 * 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the codes that terminals and text have no use for
const CONTROL_CODE = /[\x01-\x06\x0e-\x1a\x1c-\x1f\x7f]/g;

type Chunks = AsyncIterable<Buffer>;

/**
 * Turns a log as it was saved into UTF-8, a chunk at a time. Throws `NotALogError` for a file that is empty,
 * damaged or not text; an error of the stream itself is passed on.
 */
export async function* decodeLog(chunks: Chunks): AsyncGenerator<Buffer> {
  const sampler = new TextDecoder();
  let sample = "";
  for await (const bytes of toUtf8(chunks, MAX_GZIP_LAYERS)) {
    // Without its zeros, a log with holes is whole, and UTF-16 without a mark keeps its ASCII.
    const chunk = bytes.includes(0)
      ? Buffer.from(bytes.toString("latin1").replace(/\0+/g, ""), "latin1")
      : bytes;
    if (sample.length < SAMPLE_CHARS) {
      sample = (sample + sampler.decode(chunk, { stream: true })).trimStart().slice(0, SAMPLE_CHARS);
      if (sample.length === SAMPLE_CHARS) requireText(sample);
    }
    yield chunk;
  }
  requireText(sample);
}

/** Text in a legacy encoding is invalid but has no control codes. Packed data has plenty of both. */
function requireText(sample: string): void {
  if (sample === "")
    throw new NotALogError("is empty, or only white space. Save the failed job's log again.");
  const share = (pattern: RegExp): number => (sample.match(pattern)?.length ?? 0) / sample.length;
  if (share(CONTROL_CODE) > 0.02 && share(/\ufffd/g) > 0.1) {
    throw new NotALogError("is not text. If it is an archive, unpack it, and pass the failed job's log.");
  }
}

async function* toUtf8(chunks: Chunks, gzipLayersLeft: number): Chunks {
  const { head, all } = await peek(chunks, 2);
  const mark = head.toString("hex", 0, 2);
  if (mark === GZIP) {
    if (gzipLayersLeft === 0) throw new NotALogError("is gzipped many times over. Unpack it with gunzip.");
    return yield* toUtf8(gunzip(all), gzipLayersLeft - 1);
  }
  const encoding = ENCODING_BY_MARK[mark];
  // Whoever decodes these bytes gets U+FFFD for the invalid ones. Doing that here too would slow a large log by half.
  if (encoding === undefined) return yield* all;
  const decoder = new TextDecoder(encoding);
  for await (const chunk of all) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** A pipe cannot be read twice, so its first bytes are kept and handed on again. */
export async function peek(chunks: Chunks, bytes: number): Promise<{ head: Buffer; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < bytes) {
    const { done, value } = await iterator.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  async function* all(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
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
