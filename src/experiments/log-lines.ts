import type { LogStream } from "../core/failure.ts";
import { Keywords } from "../logs/keywords.ts";
import { type LogLine, MARK } from "../logs/line.ts";
import { LineParser } from "../logs/line-parser.ts";
import { LineSplitter } from "../logs/line-splitter.ts";

/** Gives each line as the failure readers see it, and as it is in the log. */
export async function eachLine(log: LogStream, onLine: (line: LogLine, raw: string) => void): Promise<void> {
  const parser = new LineParser(new Keywords([]));
  const lines = new LineSplitter((block) => {
    for (const raw of block
      .toString()
      .split(/\r\n?|\n/)
      .slice(0, -1)) {
      // The mark has every line cleaned of timestamps and terminal codes.
      onLine(parser.parse(raw, MARK.unprintable), raw);
    }
  });
  for await (const chunk of log) lines.write(chunk);
  lines.end();
}
