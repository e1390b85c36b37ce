import { Diagnostics } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

const DIAGNOSTIC = /^(?:(\S.*?)(?:\((\d{1,9}),(\d{1,9})\):|:(\d{1,9}):(\d{1,9}) -) )?error (TS\d{4,6}): (.+)/;

/** Plain and `--pretty`. */
export const tsc: Reader = {
  tool: "tsc",
  starts: [],
  contains: ["error TS"],
  open(report) {
    const diagnostics = new Diagnostics(report);
    return {
      read({ text, indent }) {
        const match = DIAGNOSTIC.exec(text.slice(indent));
        if (!match) return false;
        // Errors without a file are about the compiler's options.
        const [, path = "tsconfig.json", line, column, prettyLine, prettyColumn, rule = "", message = ""] =
          match;
        const position = match[1] && `${line ?? prettyLine}:${column ?? prettyColumn}`;
        diagnostics.error({ path, position, rule, message });
        report.highlight("failure");
        return false;
      },
    };
  },
};
