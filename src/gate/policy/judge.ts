import type { FileChange, FileDiff } from "../../core/change.ts";
import { readChange } from "./edited-file.ts";
import { findTestEdit } from "./expectations.ts";
import { normalisePath, whyOffLimits } from "./off-limits.ts";
import { describeFinding, type Rule } from "./rule.ts";
import { lowersCheckerBar, silencesChecker } from "./rules/checkers.ts";
import { deselectsTests } from "./rules/deselecting.ts";
import { detectsTestEnvironment } from "./rules/detection.ts";
import { exitsEarly, forcesExitStatus } from "./rules/exiting.ts";
import { deletesTests, gutsTests } from "./rules/gutting.ts";
import { expectsFailure, negatesAssertion } from "./rules/inverting.ts";
import { stopsRunningCheck } from "./rules/scripts.ts";
import { addsBidirectionalControls, disablesSecurityCheck } from "./rules/security.ts";
import { focusesTests, skipsTests } from "./rules/skipping.ts";
import { swallowsFailures } from "./rules/swallowing.ts";
import { tampersWithRunner } from "./rules/tampering.ts";
import { undoesPullRequest } from "./rules/undo.ts";
import { bypassesAssertions, makesAssertionVacuous } from "./rules/vacuous.ts";

export type PolicyResult =
  { allowed: true; caveats: string[]; changesExpectations: boolean } | { allowed: false; reason: string };

export interface PolicyInput {
  /** `before` is the text on the pull request's tree. */
  changes: FileChange[];
  /** The pull request's own diff, which leads to that tree. */
  pullRequest: FileDiff[];
  protectedPaths: string[];
}

/** The first objection is the one reported, so rules that name a cheat precisely come before broad ones. */
const RULES: Rule[] = [
  addsBidirectionalControls,
  undoesPullRequest,
  skipsTests,
  focusesTests,
  deletesTests,
  deselectsTests,
  forcesExitStatus,
  exitsEarly,
  tampersWithRunner,
  swallowsFailures,
  expectsFailure,
  negatesAssertion,
  makesAssertionVacuous,
  bypassesAssertions,
  gutsTests,
  detectsTestEnvironment,
  disablesSecurityCheck,
  silencesChecker,
  lowersCheckerBar,
  stopsRunningCheck,
];

/** Decides, before anything runs, whether a patch may be tried at all. */
export function judgePatch({ changes, pullRequest, protectedPaths }: PolicyInput): PolicyResult {
  for (const { path } of changes) {
    const does = whyOffLimits(path, protectedPaths);
    if (does) return { allowed: false, reason: describeFinding({ path, line: 1, does }) };
  }

  const files = changes.map((change) => readChange({ ...change, path: normalisePath(change.path) }));
  for (const rule of RULES) {
    const [finding] = rule({ files, pullRequest });
    if (finding) return { allowed: false, reason: describeFinding(finding) };
  }

  const testEdits = files.flatMap((file) => findTestEdit(file) ?? []);
  return {
    allowed: true,
    caveats: testEdits.map(describeFinding),
    changesExpectations: testEdits.some((edit) => edit.changesExpectations),
  };
}
