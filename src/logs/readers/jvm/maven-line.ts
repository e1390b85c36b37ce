/** A time may come first. `Error:` is how GitHub's log viewer shows `[ERROR]`. */
const LEVEL =
  /^(?:[\d[][\d:.,TZ +\]-]{1,40})?(?:\[(ERROR|FATAL|WARNING|WARN|INFO)\]|(Error|Warning): (?= ))(?: |$)/;

export interface MavenLine {
  /** Null for a line that did not go through Maven's logger. */
  level: "error" | "warning" | "info" | null;
  /** What follows the level, with its indentation. */
  rest: string;
}

export function parseMavenLine(text: string): MavenLine {
  if (text.startsWith("[INFO] ")) return { level: "info", rest: text.slice("[INFO] ".length) };
  const match = LEVEL.exec(text);
  if (!match) return { level: null, rest: text };
  const initial = (match[1] ?? match[2])?.[0];
  return {
    level: initial === "I" ? "info" : initial === "W" ? "warning" : "error",
    rest: text.slice(match[0].length),
  };
}
