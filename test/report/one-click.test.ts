import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asLineEdit, lineEditText } from "../../src/report/one-click.ts";
import { acceptSuggestion } from "../support/accept-suggestion.ts";
import { candidate, verified } from "../support/facts.ts";

const suggest = (base: string, before: string, after: string) =>
  asLineEdit({ path: "f", before, after, executable: false }, [
    { path: "f", status: "modified", hunks: createPatch("f", base, before) },
  ]);
const numbered = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join("");
const head = numbered.replace("line 5\n", "five\n").replace("line 25\n", "twenty-five\n");

test("accepting a suggestion gives exactly the verified file", () => {
  const file = fc
    .array(fc.constantFrom("a\n", "b\n", "\n", "  c <&>\n", "```\n", "\tt \n"), {
      minLength: 1,
      maxLength: 8,
    })
    .map((lines) => lines.join(""));
  let offered = 0;
  const property = fc.property(file, file, (before, after) => {
    const suggestion = before === after ? null : suggest("", before, after);
    if (!suggestion) return;
    offered += 1;
    const body = lineEditText(candidate(verified(1)), suggestion);
    expect(acceptSuggestion(before, body, suggestion.first, suggestion.last)).toBe(after);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
  expect(offered).toBeGreaterThan(250);
});

test.each([
  ["a changed line", head.replace("five", "5"), { first: 5, last: 5, lines: ["5"] }],
  ["a context line", head.replace("line 8\n", "eight\n"), { first: 8, last: 8 }],
  ["an insertion", head.replace("five\n", "five\nmore\n"), { first: 5, last: 5, lines: ["five", "more"] }],
  ["a deletion", head.replace("five\n", ""), { first: 5, last: 5, lines: [] }],
])("%s is offered", (_, after, expected) => {
  expect(suggest(numbered, head, after)).toMatchObject(expected);
});

test.each([
  ["a line outside the diff", head, head.replace("line 10\n", "ten\n")],
  ["two hunks", head, head.replaceAll("five", "5")],
  ["CRLF", head.replace("five", "five\r"), head.replace("five", "5\r")],
  ["no last newline", head.trimEnd(), head.trimEnd().replace("five", "5")],
])("%s is not", (_, before, after) => {
  expect(suggest(numbered, before, after)).toBeNull();
});
