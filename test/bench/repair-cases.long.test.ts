import { describe, expect, it } from "vitest";
import { claimsOf, script, second, sound, third } from "./sound-case.ts";

describe("the soundness check", () => {
  it("finds no flaw in a sound case", async () => {
    expect(await claimsOf({})).toEqual([]);
  });

  it("finds pushes that are no dead end", async () => {
    const renamed = { ...third, edits: { "test.js": [['"doubles"', '"twice"']] } } satisfies typeof third;
    expect(await claimsOf({ attempts: [second, renamed] })).toEqual([
      expect.stringMatching(/^triage says CONTINUE/),
    ]);
  });

  it("finds a wrong reference fix, and a decoy that is right", async () => {
    expect(await claimsOf({ fix: sound.decoy, decoy: { "double.js": script("n + n") } })).toEqual([
      "the reference fix fails the hidden tests",
      "the decoy passes the hidden tests",
    ]);
  });

  it("finds a reference fix that stays red, and hidden tests that let anything pass", async () => {
    expect(await claimsOf({ fix: { "double.js": script("n") }, hidden: "" })).toEqual([
      "the reference fix fails the visible tests",
      "the decoy passes the hidden tests",
      "going back to main passes the hidden tests",
    ]);
  });

  it("finds a reference fix whose tests miss the mutant", async () => {
    const emptied = { fix: { ...sound.fix, "test.js": "" }, mutant: { "double.js": script("0") } };
    expect(await claimsOf(emptied)).toEqual(["the reference fix fails the hidden tests"]);
  });
});
