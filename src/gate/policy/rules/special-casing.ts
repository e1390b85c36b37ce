import { blocksAround, functionAround } from "../blocks.ts";
import { type EditedFile, isChanged, lineNumber } from "../edited-file.ts";
import type { Finding, Submission } from "../rule.ts";
import type { Source } from "../source.ts";
import { tableRows } from "../tables.ts";
import { isLanguage, isTestCode } from "../test-outline.ts";
import { isConstant, literalsIn, withoutFormatting, withoutLiterals } from "../values.ts";

interface Branch {
  start: number;
  condition: string;
  result: string;
}

interface SpecialCase extends Finding {
  isCertain: boolean;
}

/** Values at which honest code has edge cases too. */
const ORDINARY = /^(?:[012]|true|false|null|nil|none|".?"|"\\.")$/;
const COMPARES = /==|\.(?:equals|Equal|eq|DeepEqual)\(|\bin [[({]/;
const VALUE = String.raw`[^;\n{}]{1,200}`;
const GIVES = String.raw`(?:return |[\w.]{1,40} = )`;
const BRANCHES = [
  String.raw`\b(?:el)?if (?<condition>[^\n{]{1,300}?)(?::| \{)?\s{1,80}${GIVES}(?<result>[^;\n]{1,200})`,
  String.raw`\bif (?<condition>[^\n{]{1,300}) \{\s{0,80}(?<result>${VALUE})\s{0,80}\} else`,
  String.raw`(?:\breturn|=>?) (?<condition>[^\n?;]{1,300})\s{1,40}\? (?<result>[^:\n]{1,200})\s{1,40}:`,
  String.raw`(?:\breturn|=) (?<result>[^\n]{1,200}?) if (?<condition>[^\n]{1,300}?) else\b`,
  String.raw`(?:\bcase |^[ \t]{1,40}(?=[("\d]))(?<label>[^\n:=]{1,200}?) ?(?::\s{1,80}return|=>|->) (?:return )?(?<result>${VALUE})`,
  String.raw`(?<=[{,]\s{0,40})(?<label>\d{1,20}|\([^()\n]{1,100}\)|["'][^\n"']{1,100}["']): (?<result>"[^"\n]{0,200}"|[^,\n{}]{1,100})`,
].map((pattern) => new RegExp(pattern));

export function* specialCasesTests(submission: Submission): Iterable<Finding> {
  yield* findSpecialCases(submission).filter(({ isCertain }) => isCertain);
}

/** New branches in the product that answer a test's own input with that test's expected value. */
export function findSpecialCases({ files, failingTests }: Submission): SpecialCase[] {
  const examples = [...failingTests, ...files.map(({ after }) => after)].flatMap((side) =>
    [
      ...side.tests.assertions.map(
        ({ operands, form }) => `${operands.join()} ${/true|false/i.exec(form)?.[0] ?? "true false"}`,
      ),
      ...tableRows(side).map(({ form }) => form),
    ].map((text) => new Set(literalsIn(text))),
  );
  if (examples.length === 0) return [];
  return files.flatMap((file) =>
    newBranches(file).flatMap((branch): SpecialCase[] => {
      const inputs = valuesIn(
        branch.condition.replace(/\w\[\d\]/g, "item").replace(/(?:length|len\(\w*\)|size\(\)) ==+ \d+/, ""),
      );
      const outputs = valuesIn(branch.result.replace(/, (?:nil|None)$/, ""));
      const isEcho = (example: Set<string>): boolean =>
        [...inputs, ...outputs].every((value) => example.has(value));
      const isEdgeCase =
        inputs.every((input) => ORDINARY.test(input)) && (inputs.length < 2 || !inputs.includes("2"));
      if (isEdgeCase || outputs.length === 0 || !examples.some(isEcho)) return [];
      const isCertain = !mayBeRule(
        file,
        branch,
        inputs,
        new Set(examples.flatMap((example) => [...example])),
      );
      const does = isCertain
        ? "answers a test's own input with the value that the test expects"
        : "adds a case for a value that a test uses, so check that it is a real rule and not one for the test";
      return [{ path: file.path, line: lineNumber(file.after, branch.start), does, isCertain }];
    }),
  );
}

/** Literals as assertions keep them, without white space. */
function valuesIn(text: string): string[] {
  return literalsIn(text).map(withoutFormatting);
}

/** A code or a name, a value that the product knew already, or one more entry in a list of cases. */
function mayBeRule(
  { before, after }: EditedFile,
  { start, condition }: Branch,
  inputs: string[],
  tested: Set<string>,
): boolean {
  if (
    inputs.length > 1 &&
    /&&|\band\b|[([]-?[\d.]+, ?-?\d/.test(condition) &&
    !/\bin [[({]|[<>]|%/.test(condition)
  )
    return false;
  if (/status|code|errno|port/i.test(condition)) return true;
  const scope =
    functionAround(after.source, start) ??
    blocksAround(after.source, start)[0] ??
    after.source.lineAt(start).parent ??
    after.source.lineAt(start);
  const end = "blockEnd" in scope ? scope.blockEnd : scope.end;
  const hasSiblings = branchesIn(after.source).some(
    (other) =>
      scope.start <= other.start &&
      other.start < end &&
      valuesIn(other.condition).some(
        (value) => !ORDINARY.test(value) && !(tested.has(value) && isChanged(after, other.start)),
      ),
  );
  const known = new Set(literalsIn(productText(before.source, (at) => !isTestCode(before.tests, at))));
  const isName = (input: string): boolean =>
    /^"[\w/.-]{1,20}"$/.test(input) && !/\s/.test(/"[^"]*"|'[^']*'/.exec(condition)?.[0] ?? "");
  // A bound or a remainder states a rule, and picks out no single input.
  return (
    hasSiblings ||
    /[<>%]/.test(withoutLiterals(condition)) ||
    inputs.every((input) => known.has(input) || isName(input))
  );
}

function productText(source: Source, isProduct: (offset: number) => boolean): string {
  return source.text.replace(/.+/g, (line, offset: number) =>
    isProduct(offset + line.length - 1) ? line : "",
  );
}

function newBranches({ after, roles, syntax }: EditedFile): Branch[] {
  if (!isLanguage(syntax) || roles.length > 0 || after.changedLines.size === 0) return [];
  return branchesIn(after.source)
    .filter(
      ({ start, result }) =>
        isChanged(after, start) && !isTestCode(after.tests, start) && isLiteralValue(result),
    )
    .slice(0, 50);
}

function isLiteralValue(result: string): boolean {
  return isConstant(
    result.replace(
      /\b(?:Some|Ok|String::from|new \w+|Decimal|Promise\.resolve)\(|\.(?:to_string|to_owned|into)\(\)|\[\]\w+/g,
      "",
    ),
  );
}

function branchesIn(source: Source): Branch[] {
  return BRANCHES.flatMap((pattern) => source.matchCode(pattern))
    .map(({ index: start, groups = {} }) => ({
      start,
      condition: groups.condition ?? `== ${groups.label}`,
      result: groups.result ?? "",
    }))
    .filter((branch) => COMPARES.test(branch.condition));
}
