import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { decodeLog } from "../../src/logs/decode.ts";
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
  ["UTF-16 LE", little],
  ["UTF-16 BE", big],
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

it("drops bytes that are no part of a UTF-8 log", async () => {
  expect(await decode(join([0xff, 0xfe], LOG, "a", [0xe9], "b", [0x80, 0xe2, 0x9c]), 2)).toBe(`${LOG}ab`);
});

it("reads a log that Windows saved as ANSI", async () => {
  expect(await decode(join("caf", [0xe9, 0x20, 0x9b, 0x20, 0x91], "x", [0x92]))).toBe("café › ‘x’");
});

it("reads a log with a hole of zeros or a burst of noise", async () => {
  expect(await decode(join(Buffer.alloc(100_000), LOG))).toContain(LOG);
  expect(await decode(join(LOG.repeat(20), noise(200), "\n", LOG))).toContain(LOG.repeat(20));
});

const gzipped = gzipSync(LOG.repeat(5000));

it.each<[string, Buffer, RegExp]>([
  ["nothing", join(), /is empty/],
  ["white space", join("\ufeff \r\n\t".repeat(20_000)), /only white space/],
  ["white space in UTF-16", little("\ufeff \r\n"), /only white space/],
  ["a lone byte-order mark", little("\ufeff"), /is empty/],
  ["gzipped nothing", gzipSync(""), /is empty/],
  ["noise", noise(5000), /is binary/],
  ["gzipped noise", gzipSync(noise(300)), /is binary/],
  ["zeros", Buffer.alloc(100_000), /is binary/],
  ["a zip archive", join("PK\x03\x04", LOG), /zip archive\. Unpack it with unzip/],
  ["a gzipped tar archive", gzipSync(join(Buffer.alloc(257), "ustar\0", LOG)), /tar archive/],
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
