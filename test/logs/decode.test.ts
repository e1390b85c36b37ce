import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { decodeLog } from "../../src/logs/decode.ts";
import { GitRepo } from "../support/git-repo.ts";
import { seeded } from "./helpers.ts";

const LOG = "\x1b[31m✖ naïve 合計 🛒\x1b[0m\r\nError: expected 2 to be 3\n";
const random = seeded(7);
const noise = (length: number): Buffer => Buffer.from(Array.from({ length }, () => random(256)));
const join = (...parts: (string | number[] | Buffer)[]): Buffer =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
const little = (text: string): Buffer => Buffer.from(text, "utf16le");
const big = (text: string): Buffer => little(text).swap16();

async function decode(bytes: Buffer, chunkBytes = 4096): Promise<string> {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  return (await buffer(decodeLog(Readable.from(chunks)))).toString();
}

describe.each<[string, (text: string) => Buffer]>([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16 LE with a mark", (text) => little(`\ufeff${text}`)],
  ["UTF-16 BE with a mark", (text) => big(`\ufeff${text}`)],
])("a log in %s", (_, encode) => {
  it.each([1, 3, 4096])("is read in chunks of %i bytes", async (chunkBytes) => {
    expect(await decode(encode(LOG), chunkBytes)).toBe(LOG);
  });

  it("is read beyond the part that its format was judged by", async () => {
    expect(await decode(encode(LOG.repeat(2000)), 1001)).toBe(LOG.repeat(2000));
  });

  it("is read when gzipped, in several members, or twice", async () => {
    const bytes = encode(LOG);
    expect(await decode(gzipSync(bytes), 1)).toBe(LOG);
    expect(await decode(join(gzipSync(bytes.subarray(0, 7)), gzipSync(bytes.subarray(7))), 5)).toBe(LOG);
    expect(await decode(gzipSync(gzipSync(bytes)))).toBe(LOG);
  });
});

it("marks each byte that is no part of a UTF-8 log", async () => {
  expect(await decode(join(LOG, "a", [0xe9], "b", [0xe2, 0x9c]), 2)).toBe(`${LOG}a\ufffdb\ufffd`);
});

it("keeps the ASCII of a log in a legacy encoding", async () => {
  const cyrillic = [0xce, 0xf8, 0xe8, 0xe1, 0xea, 0xe0];
  expect(await decode(join(cyrillic, ": E1"))).toBe(`${"\ufffd".repeat(6)}: E1`);
});

it.each([little, big])("keeps the ASCII of UTF-16 without a mark (%#)", async (encode) => {
  expect(await decode(encode(LOG))).toContain("\r\nError: expected 2 to be 3\n");
});

it("reads a log with a hole of zeros or a burst of noise", async () => {
  expect(await decode(join(Buffer.alloc(100_000), LOG))).toContain(LOG);
  expect(await decode(join(LOG.repeat(20), noise(200), "\n", LOG))).toContain(LOG.repeat(20));
});

function zipped(): Buffer {
  using repo = new GitRepo({
    "1_test.txt": Array.from({ length: 200 }, () => `ok ${random(1e6)}\n`).join(""),
  });
  repo.git("archive", "-o", "logs.zip", "HEAD");
  return readFileSync(repo.path("logs.zip"));
}

const gzipped = gzipSync(LOG.repeat(5000));

it.each<[string, Buffer, RegExp]>([
  ["nothing", join(), /is empty/],
  ["white space", join("\ufeff \r\n\t".repeat(20_000)), /only white space/],
  ["white space in UTF-16", little("\ufeff \r\n"), /only white space/],
  ["a lone byte-order mark", little("\ufeff"), /is empty/],
  ["gzipped nothing", gzipSync(""), /is empty/],
  ["noise", noise(5000), /is not text/],
  ["gzipped noise", gzipSync(noise(300)), /is not text/],
  ["zeros", Buffer.alloc(100_000), /is empty/],
  ["a zip archive", zipped(), /is not text.*unpack it/],
  ["an image", readFileSync("docs/comment.png"), /is not text/],
  ["truncated gzip", gzipped.subarray(0, -40), /truncated gzip file.*Download it again/],
  ["gzip with a wrong checksum", join(gzipped.subarray(0, -8), noise(8)), /damaged gzip/],
  ["gzip without end", gzipSync(gzipSync(gzipSync(gzipped))), /gzipped many times/],
])("refuses %s", async (_, bytes, message) => {
  await expect(decode(bytes)).rejects.toThrow(message);
});

it("passes on an error of the stream under gzip", async () => {
  async function* failing(): AsyncGenerator<Buffer> {
    yield gzipSync(LOG.repeat(5000), { level: 0 }).subarray(0, 100_000);
    throw new Error("the disk went away");
  }
  await expect(buffer(decodeLog(failing()))).rejects.toThrow("the disk went away");
});
