import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { z } from "zod";

/** About the 1,024 tokens below which providers cache nothing. */
const SHORTEST_CACHED = 4096;

const requestSchema = z.object({
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.unknown()).default([]),
  input: z.array(z.unknown()).default([]),
});

/** The tools and then the messages of a request to either API. */
export function inputOf(body: string): string {
  const { tools, messages, input } = requestSchema.parse(JSON.parse(body));
  return [...tools, ...messages, ...input].map((part) => JSON.stringify(part)).join("");
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** How many characters of these inputs, oldest first, repeat the start of an earlier one. */
export function repeatedChars(inputs: string[]): number {
  return inputs
    .map((input, at) => Math.max(0, ...inputs.slice(0, at).map((earlier) => sharedLength(input, earlier))))
    .reduce((sum, length) => sum + (length >= SHORTEST_CACHED ? length : 0), 0);
}

/** Whole inputs are kept, so that prefixes can be counted across runs. They mostly repeat, and so pack small. */
export function pack(inputs: string[]): string {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };
  return brotliCompressSync(JSON.stringify(inputs), { params }).toString("base64");
}

export function unpack(packed: string): string[] {
  return z
    .array(z.string())
    .parse(JSON.parse(brotliDecompressSync(Buffer.from(packed, "base64")).toString()));
}
