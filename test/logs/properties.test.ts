import { readdirSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Keywords } from "../../src/logs/keywords.ts";
import { indentOf, MARK } from "../../src/logs/line.ts";
import { learnGreenLog, readLog } from "../../src/logs/read-log.ts";
import { READERS } from "../../src/logs/readers/index.ts";
import { WakeIndex } from "../../src/logs/wake-index.ts";
import { commandStep, fixture, linesOf, plainLinesOf, read } from "./helpers.ts";

/** `LATERAL_PROPERTY_RUNS=50 npm test` searches fifty times as long. */
const EFFORT = Number(process.env.LATERAL_PROPERTY_RUNS ?? 1);
const runs = (count: number): { seed: number; numRuns: number } => ({
  seed: 20_260_304,
  numRuns: count * EFFORT,
});

const NAMES = readdirSync(new URL("fixtures", import.meta.url), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".log"))
  .map((path) => path.slice(0, -".log".length))
  .sort();
const PLAIN = NAMES.map(plainLinesOf);

const unrelated = fc.array(
  fc.constantFrom(
    "npm warn deprecated inflight@1.0.6: This module is not supported",
    "Downloading https://packages.example/left-pad-1.3.0.tgz (12 kB)",
    "cache restored in 412 ms",
    "warning: the option --legacy is deprecated",
    "+ export CI=true",
  ),
  { maxLength: 4 },
);
const noise = fc.record({
  before: unrelated,
  after: unrelated,
  timestamp: fc.constantFrom("", "2026-03-04T05:06:07.1234567Z ", "2027-01-02T23:59:59Z "),
  gh: fc.constantFrom("", "test (ubuntu, 24)\tRun the checks\t", "build\tUNKNOWN STEP\t"),
  colour: fc.constantFrom("keep", "strip", "add", "spell"),
  byteOrderMarkEvery: fc.constantFrom(0, 1, 7),
  stray: fc.constantFrom("", "\0", "\ufffd"),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  chunkBytes: fc.integer({ min: 16, max: 5000 }),
});
type Noise = typeof noise extends fc.Arbitrary<infer Value> ? Value : never;

function recoloured(line: string, colour: Noise["colour"]): string {
  if (colour === "keep") return line;
  const plain = stripVTControlCharacters(line);
  if (colour === "strip") return plain;
  return plain.replace(/[A-Za-z]{3}/, colour === "add" ? "\x1b[1;31m$&\x1b[0m" : "^[[1;31m$&^[[0m");
}

function noisy(output: string, how: Noise): Buffer[] {
  const step = commandStep("./check", [...how.before, output, ...how.after].join("\n"), 1);
  const lines = linesOf(step).map((line, n) => {
    const mark = how.byteOrderMarkEvery > 0 && n % how.byteOrderMarkEvery === 0 ? "\ufeff" : "";
    return how.gh + mark + how.timestamp + recoloured(line, how.colour) + (n % 5 === 4 ? how.stray : "");
  });
  const bytes = Buffer.from(lines.join(how.lineEnd));
  return Array.from({ length: Math.ceil(bytes.length / how.chunkBytes) }, (_, n) =>
    bytes.subarray(n * how.chunkBytes, (n + 1) * how.chunkBytes),
  );
}

describe.each(NAMES)("%s", (name) => {
  it("has one fingerprint under any noise, with its reader and without", async () => {
    const output = fixture(name);
    for (const fallbackOnly of [false, true]) {
      const { failures } = await read(commandStep("./check", output, 1), { fallbackOnly });
      const property = fc.asyncProperty(noise, async (how) => {
        const reading = await readLog(noisy(output, how), { fallbackOnly });
        expect(reading.failures.map(({ id }) => id)).toEqual(failures.map(({ id }) => id));
      });
      await fc.assert(property, runs(1));
    }
  });
});

/** A stretch of real output in which some lines are cut, indented, swapped for others' or made up. */
const mutated = fc
  .record({
    lines: fc.constantFrom(...PLAIN),
    edits: fc.array(
      fc.record({
        at: fc.nat(),
        how: fc.constantFrom("drop", "cut", "indent", "outdent", "borrow", "invent"),
        amount: fc.nat(200),
        donor: fc.constantFrom(...PLAIN),
        text: fc.string({ unit: "binary" }),
      }),
      { minLength: 5, maxLength: 40 },
    ),
  })
  .map(({ lines, edits }) => {
    const edited = [...lines];
    for (const { at, how, amount, donor, text } of edits) {
      const index = at % (edited.length || 1);
      const line = edited[index] ?? "";
      const replacements = {
        drop: [],
        cut: [line.slice(0, amount % (line.length + 1))],
        indent: [" ".repeat(amount % 9) + line],
        outdent: [line.slice(amount % 5)],
        borrow: [line, ...donor.slice(amount % donor.length).slice(0, 5)],
        invent: [line.slice(0, amount) + text],
      }[how];
      edited.splice(index, 1, ...replacements);
    }
    return edited;
  });

// Directly, because `readLog` would carry on without a reader that threw.
it.each(READERS.map((reader, place) => ({ ...reader, place })))(
  "reader $place, $tool, never throws",
  (listed) => {
    const index = new WakeIndex([listed], true);
    const ignore = (): void => {};
    const property = fc.property(mutated, (lines) => {
      const reader = listed.open({
        isWatching: lines.length % 2 === 0,
        failure: ignore,
        outcome: ignore,
        passedOnRetry: ignore,
        unwrapped: ignore,
        count: ignore,
        suitePassed: ignore,
        highlight: ignore,
      });
      let isAwake = false;
      for (const text of lines.map((line) => line.trimEnd())) {
        const indent = indentOf(text);
        const woken: number[] = [];
        index.wake(
          { text, indent, marker: null, shown: text, source: "", marks: -MARK.firstFragment },
          woken,
        );
        isAwake ||= woken.length > 0;
        if (isAwake) isAwake = reader.read({ text, indent, marker: null });
      }
      reader.close?.();
    });
    fc.assert(property, runs(60));
  },
);

it("reads mutated and random input within its budget, and a green log changes only the excerpt", async () => {
  const input = fc.oneof(
    mutated.map((lines) => Buffer.from(lines.join("\n"))),
    fc.uint8Array({ maxLength: 3000, size: "max" }),
  );
  const property = fc.asyncProperty(input, input, fc.nat(3000), async (red, other, excerptChars) => {
    const alone = await readLog([red], { excerptChars });
    const compared = await readLog([red], { excerptChars, green: await learnGreenLog([other]) });
    expect(Math.max(alone.excerpt.length, compared.excerpt.length)).toBeLessThanOrEqual(excerptChars);
    expect({ ...compared, excerpt: "" }).toEqual({ ...alone, excerpt: "" });
  });
  await fc.assert(property, runs(50));
});

it("reads the same with and without skimming, and finds the same failures when tests are watched", async () => {
  const prefix = fc.constantFrom("", "", "web:test: ", "db-1  | ", "#7 0.412 ");
  const property = fc.asyncProperty(mutated, prefix, async (lines, before) => {
    const log = commandStep("./check", lines.map((line) => before + line).join("\n"), 1);
    const skimmed = await read(log, { excerptChars: 1500 });
    expect(skimmed).toEqual(await read(log, { excerptChars: 1500, skim: false }));
    expect(skimmed.fingerprint).toBe((await read(log, { watch: ["a test"] })).fingerprint);
  });
  await fc.assert(property, runs(60));
});

it("finds exactly the keywords that a text holds", () => {
  const word = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(..."abAB✗ "), minLength: 1, maxLength });
  const property = fc.property(fc.array(word(4), { maxLength: 12 }), word(30), (words, text) => {
    const held = words.map((keyword, bit) =>
      text.toLowerCase().includes(keyword.toLowerCase()) ? 1 << bit : 0,
    );
    const keywords = new Keywords(words.map((keyword, bit) => [keyword, 1 << bit]));
    expect(keywords.marksIn(text)).toBe(held.reduce((marks, mark) => marks | mark, 0));
  });
  fc.assert(property, runs(300));
});
