import type { Collection, DiffReader, PrintedDiff, Row } from "./diff.ts";

const BIOME_HEADER = /^(\S.*) format ━+$/;
const BIOME_ROW = /^([ \d·]{1,30})│ ?/;

/** Each row has its line numbers in a gutter, and a blank line ends the diff. */
export function biomeReader(collection: Collection): DiffReader {
  let diff: PrintedDiff | null = null;
  let place: "heading" | "gap" | "hunk" = "heading";
  let previous = "";
  return (line) => {
    const { text } = line;
    const path = text.endsWith("━") ? BIOME_HEADER.exec(text)?.[1] : undefined;
    if (path !== undefined) [diff, place] = [collection.open("biome", path), "heading"];
    if (!diff || path !== undefined) return;

    const [margin, gutter = ""] = BIOME_ROW.exec(text) ?? [];
    if (margin === undefined) {
      const isBlank = text.trim() === "";
      if (place === "heading" && (isBlank || /^ +[×✖] /.test(text))) return;
      if (isBlank) collection.complete(diff);
      diff = null;
    } else if (gutter.includes("·")) place = "gap";
    else if (gutter.trim() === "") {
      const rows = inlineRows(previous, text.slice(margin.length));
      const [hunk] = diff.hunks;
      if (rows && hunk?.rows.length === 1) hunk.rows = rows;
      else collection.damage(diff);
    } else {
      if (place !== "hunk") collection.addHunk(diff, Number.parseInt(gutter, 10) - 1);
      place = "hunk";
      previous = text.slice(margin.length);
      collection.addRow(diff, previous, line);
    }
  };
}

/** A change within one line is a single row, with `-` and `+` under the characters that go and come. */
function inlineRows(row: string, marks: string): Row[] | null {
  // Other characters may be wider than the marks under them.
  if (/[^ -~·→␍]/.test(row)) return null;
  const without = (mark: string): string => ` ${[...row].filter((_, at) => marks[at] !== mark).join("")}`;
  return [
    { mark: "-", text: without("+") },
    { mark: "+", text: without("-") },
  ];
}
