import { oneLineErrors } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

const DIAGNOSTIC = /^(?:(\S.*?)(?:\((\d{1,9}),(\d{1,9})\):|:(\d{1,9}):(\d{1,9}) -) )?error (TS\d{4,6}): (.+)/;

/** Plain and `--pretty`. */
export const tsc: Reader = {
  tool: "tsc",
  starts: [],
  contains: ["error TS"],
  open: oneLineErrors((body) => {
    const match = DIAGNOSTIC.exec(body);
    if (!match) return null;
    // Errors without a file are about the compiler's options.
    const [, path = "tsconfig.json", line, column, prettyLine, prettyColumn, rule = "", message = ""] = match;
    const position = match[1] && `${line ?? prettyLine}:${column ?? prettyColumn}`;
    return { path, position, rule, message };
  }),
};
