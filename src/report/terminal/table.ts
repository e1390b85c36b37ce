import { oneLine } from "../../core/text.ts";
import { type Paint, printable } from "./style.ts";

const GAP = "  ";
const NARROWEST_LAST_COLUMN = 40;

/** Aligned columns. The last one is cut to fit the terminal. */
export function table(header: string[], rows: string[][], paint: Paint, columns: number): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => oneLine(printable(cell), cell.length)));
  const widths = header.slice(0, -1).map((_, at) => Math.max(...cells.map((row) => row[at]?.length ?? 0)));
  const [top = "", ...lines] = cells.map((row) => {
    const start = widths.map((width, at) => (row[at] ?? "").padEnd(width) + GAP).join("");
    return (
      start + oneLine(row.at(-1) ?? "", Math.max(NARROWEST_LAST_COLUMN, columns - start.length))
    ).trimEnd();
  });
  return [paint("dim", top), ...lines].join("\n");
}
