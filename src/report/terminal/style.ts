const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof CODES;

/** The only source of escape sequences in the terminal's output. */
export type Paint = (style: Style, text: string) => string;

export const plain: Paint = (_, text) => text;
export const coloured: Paint = (style, text) => `\x1b[${CODES[style]}m${text}\x1b[0m`;

/** Control codes but tab and line feed, and the marks that reorder or break a line. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** Text from a log, a model or a file name, with nothing left that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, "");
}

/** A block under a heading, or none if there are no lines. */
export function section(heading: string, lines: string[], paint: Paint): string[] {
  return lines.length === 0 ? [] : [[paint("bold", heading), ...lines.map(printable)].join("\n")];
}
