import { announcesCut, type Collection, type DiffReader, type PrintedDiff } from "./diff.ts";

const RUSTFMT_HEADER = /^Diff in (?:\\\\\?\\)?(.+\.rs)(?::| at line )(\d{1,9}):$/;
export const RUSTFMT_CONTEXT = 3;

/** Its hunks give no length. Whether one is complete shows only against the file. */
export function rustfmtReader(collection: Collection): DiffReader {
  let diff: PrintedDiff | null = null;
  let isReading = false;
  let contextLeft = 0;
  return (line) => {
    const { text } = line;
    const [, path, number] = RUSTFMT_HEADER.exec(text) ?? [];
    if (path !== undefined) {
      const start = Number(number) - 1;
      // A module of several targets is printed once for each.
      if (diff?.path !== path || start <= (diff.hunks.at(-1)?.start ?? -1))
        diff = collection.open("rustfmt", path);
      collection.addHunk(diff, start);
      collection.complete(diff);
      [isReading, contextLeft] = [true, Number.POSITIVE_INFINITY];
    } else if (diff && isReading) {
      isReading = contextLeft > 0 && /^(?:[ +-]|$)/.test(text);
      if (isReading) collection.addRow(diff, text, line);
      else if (announcesCut(text)) collection.damage(diff);
      contextLeft = /^[+-]/.test(text) ? RUSTFMT_CONTEXT : contextLeft - 1;
    }
  };
}
