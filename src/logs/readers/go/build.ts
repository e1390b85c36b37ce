import { faultOfTransfer } from "../../generic/transfer.ts";
import { type Diagnostic, oneLineErrors, positionOf } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";
import { parseEvent } from "./event.ts";

const PROBLEM = /^(?:vet: )?((?:[A-Z]:)?[^\s:]+\.go):(\d{1,9})(?::(\d{1,9}))?: (.+)$/;
/** The compiler too ends some messages with a word in brackets. */
const LINTER = / \(((?!truncated|overflows|variable|value|constant|type\)|built)[a-z][a-z\d_]+)\)$/;
const WHOLE_LINE_LINTERS =
  /^(?:gofmt|gofumpt|goimports|golines|gci|lll|dupl|godox|funlen|nestif|whitespace|typecheck)$/;
const DOWNLOAD = /: (?:Get "|read "|reading https?:|git ls-remote )/;

/** The compiler and `go vet`. */
export const goBuild: Reader = {
  tool: "go",
  starts: [],
  contains: [".go:"],
  open: oneLineErrors((body) => {
    const problem = parseProblem(body.startsWith('{"ImportPath":') ? (parseEvent(body)?.output ?? "") : body);
    // Loggers and tests name a line too, but never a column.
    if (!problem?.column || problem.rule) return null;
    return {
      ...problem,
      kind: (DOWNLOAD.test(problem.message) && faultOfTransfer(problem.message)) || "code",
    };
  }),
};

export const golangciLint: Reader = {
  tool: "golangci-lint",
  starts: [],
  contains: [".go:"],
  open: oneLineErrors((body) => {
    const problem = body.endsWith(")") ? parseProblem(body) : null;
    return problem?.rule && (problem.column || WHOLE_LINE_LINTERS.test(problem.rule)) ? problem : null;
  }),
};

function parseProblem(text: string): (Diagnostic & { column: string | undefined }) | null {
  const [, path, line, column, message = ""] = PROBLEM.exec(text) ?? [];
  if (path === undefined) return null;
  return {
    path,
    position: positionOf(line, column),
    column,
    rule: LINTER.exec(message)?.[1],
    message: message.replace(LINTER, ""),
  };
}
