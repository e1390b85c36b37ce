import type { PrintedDiff } from "./diff.ts";

/** How a tool writes a line of the file in its diff. */
export interface Spelling {
  /** Whether a printed row is this line. Logs lose white space at the end of a line. */
  shows(printed: string, line: string): boolean;
  /** The line that an added row stands for; null if that is uncertain, given the lines that its hunk removes. */
  reader(removed: string): (printed: string) => string | null;
}

const plain: Spelling = {
  shows: (printed, line) => printed.trimEnd() === line.replace(/^\ufeff/, "").trimEnd(),
  reader: () => (printed) => printed,
};

/** A space follows the mark. Changed rows have `·` for a space and an arrow with a space for a tab. */
const biome: Spelling = {
  shows: (printed, line) => printed.replace(/[\s·→␍]/g, "") === line.replace(/[\s·→␍]/g, ""),
  reader(removed) {
    if (/[·→␍]/.test(removed)) return () => null;
    return (printed) => {
      const line = printed.slice(1).replace(/→ ?/g, "\t").replaceAll("·", " ").replaceAll("␍", "\r");
      // These stand for whole classes of invisible characters.
      return /[␣␀␊↵⌫␈\ufffd]/.test(line) ? null : line;
    };
  },
};

/** It shows either spaces and tabs or, when nothing else differs, line ends. */
const spotless: Spelling = {
  shows: (printed, line) =>
    plain.shows(spotlessVisible(withLineEnd(printed).trimEnd()), spotlessVisible(line.replace(/\r$/, ""))) ||
    plain.shows(withLineEnd(printed), line),
  reader(removed) {
    const hasEscapedTab = removed.includes("\\t");
    const isUncertain = /[·␉]/.test(removed) || (hasEscapedTab && /\S *\t/.test(removed));
    if (isUncertain) return () => null;
    const tabs = hasEscapedTab ? /^(?:\\t|␉| )+/ : /(?:\\t|␉)+/g;
    return (printed) =>
      withLineEnd(printed)
        .replaceAll("·", " ")
        .replace(tabs, (run) => run.replace(/\\t|␉/g, "\t"));
  },
};

function spotlessVisible(text: string): string {
  return text.replaceAll(" ", "·").replace(/[\t␉]/g, "\\t");
}

function withLineEnd(printed: string): string {
  return printed.replace(/(?:\\r\\n|␍␊)$/, "\r").replace(/(?:\\n|␊)$/, "");
}

export const SPELLINGS: Record<PrintedDiff["format"], Spelling> = {
  unified: plain,
  rustfmt: plain,
  biome,
  spotless,
};
