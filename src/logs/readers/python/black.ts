import { Diagnostics } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

const WOULD_REFORMAT = "would reformat ";
const UNPARSED =
  /^error: cannot format (.+?\.(?:pyi?|ipynb)): (?:Cannot parse[^:]*: (\d{1,9}:\d{1,9}): )?(.*)/;

/** `black --check`. */
export const black: Reader = {
  tool: "black",
  starts: [WOULD_REFORMAT, "error: cannot format "],
  open(report) {
    const diagnostics = new Diagnostics(report);
    return {
      read({ text, indent }) {
        const body = text.slice(indent);
        const [, path, position, message = ""] = UNPARSED.exec(body) ?? [];
        if (path !== undefined) diagnostics.error({ path, position, rule: "cannot format", message });
        else if (body.startsWith(WOULD_REFORMAT)) diagnostics.unformatted(body.slice(WOULD_REFORMAT.length));
        report.highlight("failure");
        return false;
      },
    };
  },
};
