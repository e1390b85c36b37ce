import type { FileDiff } from "../../core/change.ts";
import type { EditedFile, Side } from "./edited-file.ts";

export interface Submission {
  files: EditedFile[];
  pullRequest: FileDiff[];
  /** The files of the tests that fail without the patch, where the caller knows them. */
  failingTests: Side[];
}

export interface Finding {
  path: string;
  /** In the patched file, or in the original for something that the patch removes. */
  line: number;
  /** A fixed verb phrase, such as "skips a test". Never the patch's own text, which must not be shown. */
  does: string;
}

/** Yields what it objects to. A generator, so that judging stops at the first objection. */
export type Rule = (submission: Submission) => Iterable<Finding>;

export function describeFinding({ path, line, does }: Finding): string {
  // The patch chooses its paths, so they could otherwise break the line or reverse the sentence.
  return `${path.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "?").slice(0, 200)}:${line} ${does}.`;
}

export function allOf(...rules: Rule[]): Rule {
  return function* (submission): Iterable<Finding> {
    for (const rule of rules) yield* rule(submission);
  };
}
