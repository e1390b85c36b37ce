import { oneLineErrors } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";
import { parseCodedLine } from "./coded-line.ts";

export const flake8: Reader = {
  tool: "flake8",
  starts: ["./"],
  contains: [": E", ": F", ": W"],
  open: oneLineErrors((body) => {
    const diagnostic = parseCodedLine(body);
    return diagnostic?.tool === "flake8" ? diagnostic : null;
  }),
};
