import { COSTS, figureOf, type Measure, OUTCOMES, type Row, rowsOf, written } from "./measures.ts";
import type { Result } from "./results.ts";
import { captionOf } from "./tables.ts";

const COLUMNS = 3;
const LABELS_WIDTH = 200;
const PANEL_WIDTH = 230;
const BAR_WIDTH = 150;
const ROW_HEIGHT = 22;
const TOP = 44;

/** One small panel for each measure: a bar for each arm, with its interval as a line. */
export function renderChart(results: Result[]): string {
  const rows = rowsOf(results);
  const measures = [...OUTCOMES, ...COSTS].filter(({ charted }) => charted);
  const panelHeight = (rows.length + 2) * ROW_HEIGHT;
  const width = LABELS_WIDTH + COLUMNS * PANEL_WIDTH;
  const height = TOP + Math.ceil(measures.length / COLUMNS) * panelHeight;
  const panels = measures.map((measure, index) => {
    const column = index % COLUMNS;
    const place = `${LABELS_WIDTH + column * PANEL_WIDTH} ${TOP + Math.floor(index / COLUMNS) * panelHeight}`;
    const labels = rows.map(({ label }, row) => text(-10, middleOf(row) + 4, label, ' text-anchor="end"'));
    return [
      `<g transform="translate(${place})">`,
      ...(column === 0 ? labels : []),
      ...panel(measure, rows),
      "</g>",
    ];
  });
  const caption = captionOf(results);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    `<title>${escaped(caption)}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(12, 24, caption, ' font-size="14"'),
    ...panels.flat(),
    "</svg>\n",
  ].join("\n");
}

function panel(measure: Measure, rows: Row[]): string[] {
  const figures = rows.map(({ results }) => figureOf(measure, results));
  const isShare = measure.unit === "share";
  const longest = isShare ? 1 : Math.max(1, ...figures.map((figure) => figure?.high ?? 0));
  const x = (value: number): string => ((value / longest) * BAR_WIDTH).toFixed(1);
  const bars = figures.flatMap((figure, row) => {
    const y = middleOf(row);
    if (!figure) return [text(0, y + 4, "no case", ' fill="#59636e"')];
    const label = isShare ? `${figure.total} of ${figure.cases}` : written(measure, figure.value);
    const interval = `<path d="M${x(figure.low)} ${y - 3}v6m0 -3H${x(figure.high)}m0 -3v6" stroke="#1f2328" fill="none"/>`;
    return [
      `<rect y="${y - 7}" width="${BAR_WIDTH}" height="14" fill="#f0f2f4"/>`,
      `<rect y="${y - 7}" width="${x(figure.value)}" height="14" fill="#7fb2e5"/>`,
      ...(figure.low < figure.high ? [interval] : []),
      text(BAR_WIDTH + 8, y + 4, label),
    ];
  });
  return [
    text(0, 12, `${measure.heading}${isShare ? ", 0–100%" : " per case"}`, ' font-weight="bold"'),
    ...bars,
  ];
}

function middleOf(row: number): number {
  return (row + 1.5) * ROW_HEIGHT;
}

function text(x: number, y: number, words: string, attributes = ""): string {
  return `<text x="${x}" y="${y}"${attributes}>${escaped(words)}</text>`;
}

function escaped(words: string): string {
  return words.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
