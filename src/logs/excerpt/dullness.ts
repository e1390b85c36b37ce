import { anyOf } from "../../core/regexp.ts";
import { hasPassed } from "../generic/wording.ts";
import type { Line } from "../line.ts";
import { mentionsLibrary } from "../normalise.ts";
import { isLibraryFrame } from "./frames.ts";

/** Successes and progress: the block about a failure has ended where they begin. */
const ROUTINE = anyOf(
  /^\s*(?:[✓✔√] |ok\b|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|CONT|PAUSE)|\[ +(?:OK|RUN) +\]|\[ ?\d+(?:%|\/\d+)\] |\[command\])/,
  /^\s*(?:\[INFO\] +)?(?:Download(?:ing|ed)|Compiling|Installing|Fetching|Unpacking|Collecting|Resolving|Receiving|Extracting)\b/,
  /^\s*(?:Requirement already|Using cached|Setting up|Preparing to|Selecting previously|Get:\d|Progress \(|remote: |Entering ')/,
  /^\[INFO\](?: -*| Running .*| --- .*)?$|^npm (?:WARN|warn|http|notice) /,
);
const ROUTINE_END =
  /\.\. ?(?:ok$|ignored|skipped)|PASSED|SKIPPED|Failures: 0, Errors: 0|UP-TO-DATE$|NO-SOURCE$| SUCCESS \[|\d%\|/;
const END_CHARS = 120;
/** Said after every failure, in the same words. */
const BOILERPLATE =
  /^npm (?:ERR!|error)(?:$| +(?:\S*debug(?:-\d)?\.log|A complete log|This is (?:probably|most)|Make sure you|If you do,|not with npm|Tell the author|You can get|Or if that|There is likely|Please include|argv|npm (?:bugs|owner)))/;

/** How much less a line tells than its place in the log suggests. */
export const DULLNESS = { none: 0, frame: 15, routine: 35 } as const;

export function dullnessOf({ text, indent }: Line): number {
  if (ROUTINE.test(text) || ROUTINE_END.test(text.slice(-END_CHARS)) || hasPassed(text.trimStart()))
    return DULLNESS.routine;
  const isFrame = isLibraryFrame(text) || (indent > 0 ? mentionsLibrary(text) : BOILERPLATE.test(text));
  return isFrame ? DULLNESS.frame : DULLNESS.none;
}
