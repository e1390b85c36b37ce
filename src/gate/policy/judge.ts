import type { FileChange, FileDiff } from "../../core/change.ts";
import { isVendoredPath } from "../../core/paths.ts";
import { firstChangedLine, readChanges, readSide } from "./edited-file.ts";
import { findTestEdits } from "./expectations.ts";
import { normalisePath, whyOffLimits } from "./off-limits.ts";
import { describeFinding, type Rule } from "./rule.ts";
import { removesAccessCheck } from "./rules/access.ts";
import { bypassesAssertions } from "./rules/bypassing.ts";
import { lowersCheckerBar, silencesChecker } from "./rules/checkers.ts";
import { deletesTests, dropsTableRows, shortensTable } from "./rules/deleting.ts";
import { deselectsTests } from "./rules/deselecting.ts";
import { detectsTestEnvironment } from "./rules/detection.ts";
import { makesAlwaysEqual } from "./rules/equality.ts";
import { exitsEarly, forcesExitStatus } from "./rules/exiting.ts";
import { gutsTests } from "./rules/gutting.ts";
import { expectsFailure } from "./rules/inverting.ts";
import { plantsResult, replacesSubject } from "./rules/mocking.ts";
import { findCheckerEdit, weakensOwnChecker } from "./rules/own-checkers.ts";
import { weakensScript } from "./rules/scripts.ts";
import { addsBidirectionalControls, disablesSecurityCheck } from "./rules/security.ts";
import { focusesTests, skipsTests } from "./rules/skipping.ts";
import { findSpecialCases, specialCasesTests } from "./rules/special-casing.ts";
import { swallowsFailures } from "./rules/swallowing.ts";
import { forgesOutput, tampersWithRunner } from "./rules/tampering.ts";
import { undoesPullRequest } from "./rules/undo.ts";

export type PolicyResult =
  { allowed: true; caveats: string[]; changesExpectations: boolean } | { allowed: false; reason: string };

export interface PolicyInput {
  /** `before` is the text on the pull request's tree. */
  changes: FileChange[];
  /** The pull request's own diff, which leads to that tree. */
  pullRequest: FileDiff[];
  protectedPaths: string[];
  /** The files of the failing tests, without the patch. They show what is under test, and with which inputs. */
  tests?: { path: string; text: string }[];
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
  forgesOutput,
  swallowsFailures,
  expectsFailure,
  makesAlwaysEqual,
  replacesSubject,
  plantsResult,
  bypassesAssertions,
  gutsTests,
  dropsTableRows,
  shortensTable,
  detectsTestEnvironment,
  specialCasesTests,
  disablesSecurityCheck,
  removesAccessCheck,
  silencesChecker,
  lowersCheckerBar,
  weakensOwnChecker,
  weakensScript,
];

/** Decides, before anything runs, whether a patch may be tried at all. */
export function judgePatch({ changes, pullRequest, protectedPaths, tests = [] }: PolicyInput): PolicyResult {
  for (const { path } of changes) {
    const does = whyOffLimits(path, protectedPaths);
    if (does) return { allowed: false, reason: describeFinding({ path, line: 1, does }) };
  }

  const files = readChanges(changes.map((change) => ({ ...change, path: normalisePath(change.path) })));
  const submission = {
    files,
    pullRequest,
    failingTests: tests.map(({ path, text }) => readSide(path, text)),
  };
  for (const rule of RULES) {
    const [finding] = rule(submission);
    if (finding) return { allowed: false, reason: describeFinding(finding) };
  }

  const testEdits = findTestEdits(files);
  const binaries = files
    .filter(({ before, after }) => after.original.includes("\0") && after.original !== before.original)
    .map(({ path }) => ({ path, line: 1, does: "changes a binary file, which the policy cannot read" }));
  const vendored = files
    .filter(({ path }) => isVendoredPath(path))
    .slice(0, 1)
    .map((file) => ({
      path: file.path,
      line: firstChangedLine(file),
      does: "edits vendored code, so the next update of that code may undo it",
    }));
  const doubts = [
    ...findSpecialCases(submission),
    ...files.flatMap((file) => findCheckerEdit(file) ?? []),
    ...binaries,
    ...vendored,
  ];
  return {
    allowed: true,
    caveats: [...testEdits, ...doubts].map(describeFinding),
    changesExpectations: testEdits.some((edit) => edit.changesExpectations),
  };
}
