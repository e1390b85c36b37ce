import { oneLineErrors, positionOf } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

const ERROR =
  /^((?:[A-Z]:)?[^:]+\.(?:[ch](?:c|h|pp|xx|\+\+)?|mm?|cuh?|in[clo]|ipp|tcc|tpp|S)):(\d{1,9}):(\d{1,9}): (?:fatal )?error: (.+)$/;
const WARNING_FLAG = / \[-Werror(?:=|,-W)([\w+=-]+)\]$/;

/** gcc and clang share a format, and a log does not say which of them ran. */
export const cc: Reader = {
  tool: "cc",
  starts: [],
  contains: [" error: "],
  open: oneLineErrors((body) => {
    const [, path, line, column, text = ""] = ERROR.exec(body) ?? [];
    if (path === undefined) return null;
    // gcc's quotation marks follow the locale, and its suggestions follow the rest of the file.
    const message = text
      .replace(WARNING_FLAG, "")
      .replace(/[‘’]/g, "'")
      .replace(/; did you mean .*/, "");
    return { path, position: positionOf(line, column), rule: WARNING_FLAG.exec(text)?.[1], message };
  }),
};
