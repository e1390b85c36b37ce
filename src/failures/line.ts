/** One line of a log as the tool printed it, without what the terminal and the runner added. */
export interface Line {
  /** Has no white space at its end. */
  text: string;
  /** The number of spaces and tabs that `text` starts with. */
  indent: number;
  /** The word in a leading `##[...]`, such as `error` or `group`. */
  marker: string | null;
}

const TIMESTAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?Z(?: |$)/y;
const MARKER = /^##\[([a-z-]+)[^\]]*\]/;
// Some tools print the escape character in caret notation, as `^[`.
const TERMINAL_CODES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what this removes
  /(?:\x1b|\^\[(?=\[[\d;]*m))\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B|[\x00-\x08\x0b-\x1f\ufeff]/g;
const BYTE_ORDER_MARK = 0xfeff;

export function parseLine(raw: string): Line {
  const start = raw.charCodeAt(0) === BYTE_ORDER_MARK ? 1 : 0;
  TIMESTAMP.lastIndex = start;
  let text = raw.slice(TIMESTAMP.test(raw) ? TIMESTAMP.lastIndex : start);
  text = text.replace(TERMINAL_CODES, "").trimEnd();

  const marker = text.startsWith("##[") ? MARKER.exec(text) : null;
  if (marker) text = text.slice(marker[0].length);

  let indent = 0;
  while (text[indent] === " " || text[indent] === "\t") indent++;
  return { text, indent, marker: marker?.[1] ?? null };
}
