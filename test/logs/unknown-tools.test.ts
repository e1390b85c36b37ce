import { describe, expect, it } from "vitest";
import { many, read, travisCommand, travisFold, word } from "./helpers.ts";
import { SAMPLES } from "./unknown-tools.ts";

const INSTALL = travisFold(
  "install",
  "./setup",
  `${many(100, (n) => `Receiving objects: ${n}%`).replaceAll("\n", "\r")}\ncurl: (28) Connection timed out\nretrying`,
);
const DUMP = many(400, (n) => `db ERROR: relation "${word(n)}" does not exist, connection reset by peer`);

/** Travis runs all of `script` whatever fails, then `after_failure`. */
function travisLog(script: string[]): string {
  const passing = travisCommand(
    "./docs",
    many(300, (n) => `wrote page ${word(n)}, with no error`),
    0,
  );
  const afterwards = travisFold("after_failure", "cat db.log", DUMP);
  return [INSTALL, ...script, passing, afterwards, "Done. Your build exited with 1."]
    .join("\n")
    .replaceAll("\n", "\r\n");
}

describe.each(Object.entries(SAMPLES))("%s on Travis CI", (_, { before, cause, after }) => {
  const failing = travisCommand("./check", [before, cause, after].join("\n"), 1);
  const consequence = travisCommand("./package", "tar: build: Cannot stat: No such file or directory", 2);

  it.each([
    ["alone", [failing]],
    ["before another failed command", [failing, consequence]],
  ])("keeps the whole cause %s, and does not call it bad luck", async (_, script) => {
    const { excerpt, kind } = await read(travisLog(script));
    expect(cause.split("\n").filter((line) => !excerpt.includes(line))).toEqual([]);
    expect(["code", "unknown"]).toContain(kind);
  });
});
