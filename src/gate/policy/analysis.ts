import type { FileChange, FileDiff } from "../../core/change.ts";
import type { Failure } from "../../core/failure.ts";
import type { Sha } from "../../core/history.ts";
import type { RepoReader } from "../../core/ports.ts";
import type { Expectation } from "../../core/results.ts";

/** The tree that a patch is for, and what is known of its failure. */
export interface Scene {
  reader: RepoReader;
  commit: Sha;
  /** The change's own diff, which leads to that tree. */
  diff: FileDiff[];
  /** Empty before anything has run. */
  failures: Failure[];
  /** The files of the failing tests, without the patch. */
  failingTests: { path: string; text: string }[];
  /** The check's command line, where Lateral runs it itself. */
  command: string[];
  protectedPaths: string[];
}

/** An edit to a judge that may change what passes. */
export interface Bend {
  /** One sentence that starts with `path:line`, such as "a.test.js:5 skips a test." It holds none of the patch's text. */
  text: string;
  /** It plainly takes something away from the checks. Otherwise it is merely not known to be harmless. */
  weakens: boolean;
}

/** A patch, split into the product and its judges: the tests, and all that runs them or tells them what is right. */
export interface Analysis {
  /** Why the patch may not be suggested, whatever its runs show. */
  forbidden: string | null;
  /** The patch with every judge left as the tree has it. */
  product: FileChange[];
  /** `product`, with those edits to judges that keep their meaning or only change an expected value. */
  followed: FileChange[];
  /** The expected values that `followed` changes. */
  expectations: Expectation[];
  /** The patch's other edits to judges, but for added tests. */
  bends: Bend[];
  /** Doubts about the product, each naming its line. */
  caveats: string[];
}
