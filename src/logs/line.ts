/** One line of a log as the tool printed it, without what the terminal, the runner and a task runner added. */
export interface Line {
  /** Has no white space at its end. */
  text: string;
  /** The number of spaces and tabs that `text` starts with. */
  indent: number;
  /** The word in a leading `##[...]`, such as `error` or `group`. */
  marker: string | null;
}

export interface LogLine extends Line {
  /** As an excerpt shows it: without colour and the runner's timestamp, but with any other prefix. */
  shown: string;
  /** The task or container that printed it, when several share the log; otherwise empty. */
  source: string;
  /** Bits of `MARK`, for the keywords that it holds. */
  marks: number;
}

/** The source of lines that are for the excerpt only: a CI system's verdicts, and output that BuildKit repeats. */
export const ASIDE = "aside";

/** What a line may be, going by its keywords. Only a line with the bit is worth the patterns that decide. */
export const MARK = {
  unprintable: 1,
  alarming: 2,
  outsideCause: 4,
  stepBoundary: 8,
  privateKey: 16,
  timestamp: 32,
  warning: 64,
  /** How a test, a target, a hook or the machine itself ended. */
  verdict: 128,
  /** This bit and those above it are for the readers' `contains`. */
  firstFragment: 256,
} as const;

export function indentOf(text: string): number {
  let indent = 0;
  while (indent < text.length && (text.charCodeAt(indent) === 32 || text.charCodeAt(indent) === 9)) indent++;
  return indent;
}

/** The line as an excerpt shows it, with other text after its prefix. */
export function shownWith({ shown, text }: LogLine, replacement: string): string {
  return shown.slice(0, Math.max(0, shown.lastIndexOf(text))) + replacement;
}
