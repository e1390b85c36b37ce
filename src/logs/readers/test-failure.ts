import { normaliseTestName } from "../normalise.ts";
import { detach } from "../text.ts";
import type { FoundFailure } from "./reader.ts";

/** A failed test, for the lines that follow to give a message and a location. */
export function failedTest(name: string, message = ""): FoundFailure {
  const test = detach(name);
  return { identity: normaliseTestName(test), test, message: detach(message), location: null };
}
