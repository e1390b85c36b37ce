import { fileName } from "../../../core/paths.ts";
import { type EditedFile, firstChangedLine, type Side } from "../edited-file.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { excludesMore, forbidWeakening, lowersNumber, raisesNumber } from "../settings.ts";
import { forbidAdding } from "../signs.ts";
import { LOWERS } from "./checkers.ts";
import { FORCES_STATUS } from "./exiting.ts";

const FAILING_EXIT = /\b(?:[eE]xit|SystemExit)(?:\((?!0?\))| (?:[1-9$]|"\$)|Code = (?!0))/;

function* stopsFailing({ files }: Submission): Iterable<Finding> {
  const scripts = files.filter(({ roles }) => roles.includes("own-checker"));
  const exits = ({ source }: Side): number => source.matchCode(FAILING_EXIT).length;
  const file = scripts.find(({ before, after }) => exits(after) < exits(before));
  if (file && scripts.reduce((sum, { before, after }) => sum + exits(after) - exits(before), 0) < 0) {
    yield { path: file.path, line: firstChangedLine(file), does: FORCES_STATUS };
  }
}

/** A project's own checking script has no known format, so its limits are told by their names. */
export const weakensOwnChecker: Rule = allOf(
  stopsFailing,
  forbidAdding(LOWERS, [
    {
      within: ["own-checker"],
      // Makes an exception of a file that the pull request changed.
      pattern:
        /(?:!==?|\bnot\b|![\w.]{1,40}\(|\bgrep -v|--exclude=?)[^"'\n]{0,40}["'][^"'\n]{1,200}["']|["'][^"'\n]{1,200}["'][^\n]{0,20}\s{0,40}(?:\bnot in|continue)\b/,
      when: ({ source, start, end, submission }) =>
        submission.pullRequest.some(({ path }) => source.text.slice(start, end).includes(fileName(path))),
    },
  ]),
  forbidWeakening(LOWERS, [
    {
      role: "own-checker",
      key: /(?:MAX|max|LIMIT|limit|BUDGET)\w{0,30}|\w{1,30}_(?:LIMIT|BUDGET)/,
      weakens: raisesNumber,
    },
    {
      role: "own-checker",
      key: /(?:MIN|min|THRESHOLD|threshold|REQUIRED)\w{0,30}|\w{1,30}_THRESHOLD/,
      weakens: lowersNumber,
    },
    {
      role: "own-checker",
      key: /(?:IGNORE|ignore|ALLOW|allow|SKIP|skip|EXCLUDE|exclude|EXEMPT)\w{0,30}/,
      weakens: excludesMore,
    },
    {
      role: "own-checker",
      key: /(?:RULES|rules|BANNED|banned|FORBIDDEN|forbidden)\w{0,30}/,
      weakens: (before, after) => after.length < before.length,
    },
  ]),
);

export function findCheckerEdit(file: EditedFile): Finding | undefined {
  const isEdited =
    file.roles.includes("own-checker") &&
    file.status === "modified" &&
    file.before.original !== file.after.original;
  const does = "edits a script that checks the project, so check that it is still as strict";
  return isEdited ? { path: file.path, line: firstChangedLine(file), does } : undefined;
}
