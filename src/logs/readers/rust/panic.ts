import { locationOf } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, Report } from "../reader.ts";

/** Before Rust 1.73 the message came first, in quotes. */
const PANIC = /^thread '[^']*' (?:\(\d+\) )?panicked at (?:'(.*)', )?(\S+):(\d{1,9}):\d+:?$/;
const OTHER_ENDING =
  /^(?:Error: |error(?:\[E\d+\])?: |note: test did not panic|thread '.*(?:overflowed its stack|panicked at '))/;

/** Takes a test's message and location from a line of its captured output. The first panic counts. */
export function readPanic(failure: FoundFailure, body: string, report: Report): void {
  if (failure.location) {
    failure.message ||= detach(body);
    return;
  }
  const [, message = "", path, line] = PANIC.exec(body) ?? [];
  if (path !== undefined) {
    failure.location = locationOf(detach(path), line);
    failure.message = detach(message);
  } else if (failure.message === "" && OTHER_ENDING.test(body)) failure.message = detach(body);
  else return;
  report.highlight("failure");
}
