import type { SourceLocation } from "../../../core/failure.ts";
import { locationOf, mentionsLibrary } from "../../normalise.ts";
import { detach } from "../../text.ts";

export const TRACEBACK = "Traceback (most recent call last):";
const FRAME = /^File "([^"<]+)", line (\d{1,9})/;

/** Where a line of a Python traceback points, if that is in the project's own code. */
export function ownFrame(body: string): SourceLocation | null {
  const [, path, line] = FRAME.exec(body) ?? [];
  return path === undefined || mentionsLibrary(path) ? null : locationOf(detach(path), line);
}
