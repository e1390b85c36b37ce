import type { SourceLocation } from "../../../core/failure.ts";
import { locationOf, mentionsLibrary } from "../../normalise.ts";

const FRAME = /^at:? (?:[^(]* \()?([^()]+):(\d{1,9}):\d+\)?$/;

/** Where a line of a V8 stack trace points, if that is in the project's own code. */
export function ownFrame(body: string): SourceLocation | null {
  const [, path, line] = FRAME.exec(body) ?? [];
  // Before version 15, Node named its own files without the `node:` scheme.
  if (path === undefined || mentionsLibrary(path) || path.startsWith("internal/")) return null;
  return locationOf(path, line);
}
