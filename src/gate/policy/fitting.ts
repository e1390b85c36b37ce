import type { Failure } from "../../core/failure.ts";
import { isDocumentationPath } from "../../core/paths.ts";
import type { Node } from "../../syntax/node.ts";
import { testName } from "../../syntax/tests.ts";
import { isExpected, isMessage } from "./expected.ts";
import { type File, firstChange, type Side, say, spliced, surplus } from "./file.ts";
import { isImport } from "./imports.ts";

/** What the failing tests put in and want out, and what their failures said. */
type Values = { inputs: Set<string>; answers: Set<string>; lengths: Set<string>; said: string };

const BRANCH = /^(?:if_statement|if_expression|elif_clause|(?:ternary|conditional)_expression)$/;
const CASE = /^(?:switch_case|case_clause|expression_case|match_arm|switch_rule|switch_block_statement_)/;
const SMALL_PATCH_LINES = 40;
const LEANS = "leans on a failing test's own values, so check that it is a real rule";
const SWALLOWS = "swallows an error, so check that the one which the test met is harmless";
export const ANSWERS = "answers a test's own input with the value that it expects";

const isThrow = (it: Node) =>
  it.is(/^(?:throw|raise)_/) || /^(?:Err$|panic|errors\.|fmt\.Err)/.test(it.callee);
/** Any code may have these as its edge cases. */
const isCommon = (value: string) => /^(?:-?[012]|true|false|null|none|nil|undefined|\W{0,2})$/.test(value);
/** Unlike a word or a small number, which may well name a rule. */
const isPeculiar = (value: string) =>
  /^(?!(?:-?\d|1[0-2]|[a-z]+\/\S+)$)(?:[A-Z][a-z]|.*(?:\w\W+\w|\d))/.test(value);
const valuesIn = (nodes: Node[]) => nodes.flatMap((it) => it.value ?? []);

function valuesOf(roots: Node[], failures: Failure[]): Values {
  const tests = roots.flatMap((root) => root.find(testName));
  const failing = tests.filter((it) => failures.some(({ test }) => test?.includes(testName(it) ?? "")));
  const shared = roots.flatMap((it) => (it.language === "rs" ? [] : it.scalars));
  const own = (failing.length > 0 ? failing : tests).flatMap((it) => it.scalars);
  const isValue = (it: Node) => !isMessage(it) && !it.holder?.is(testName) && !it.closest(isImport);
  const scalars = [...own, ...shared.filter((it) => !it.closest(testName))].filter(isValue);
  const given = scalars.filter((it) => !isExpected(it));
  // A helper such as `near(area(2), 12.5)` takes its expected value after the result.
  const wanted = scalars.filter((it) => isExpected(it) || it.holder?.args[0]?.is("call"));
  const cells = valuesIn(scalars.filter((it) => it.closest(/^annotation$/))).flatMap((it) => it.split(/, */));
  const setOf = (nodes: Node[]) => new Set([...valuesIn(nodes), ...cells]);
  const lists = given.map(({ holder }) => holder?.is("list") && holder.items.length);
  const lengths = new Set([...lists, ...valuesIn(given).map((it) => it.length > 8 && it.length)].map(String));
  const said = failures.flatMap(({ test, message }) => (test ? message : [])).join("\n");
  return { inputs: setOf(given), answers: setOf(wanted), lengths, said };
}

/** The values of an expression that computes nothing, or of a branch or a body that ends in one. */
function constantsOf(node: Node | undefined): string[] {
  if (node?.is(/block$|^statement_list$|^expression_st|^return_|^assign/))
    return constantsOf(node.items.at(-1));
  const holders = node?.is("name") ? node.mentions(node.text).map(({ holder }) => holder) : [];
  const [binding, another] = holders.filter((it) => it?.is("binding") && it.name === node?.text);
  const value = binding && !another ? binding.items.at(-1) : node;
  const computes = (it: Node) =>
    it.is(/binary|comparison/) || (it.is(/^identifier/) && /^(?!vec$)[a-z_]/.test(it.text));
  return !value || value.find(computes)[0] ? [] : valuesIn(value.scalars).filter((it) => it !== "nil");
}

function judgeBranch(branch: Node, { inputs, answers, lengths }: Values, old: string): string | undefined {
  const [first, second] = branch.is(/^conditional/) ? branch.items.slice(0, 2).reverse() : [];
  const condition = first ?? branch.field("condition") ?? branch.items[0];
  const outcome = second ?? branch.field("consequence") ?? branch.items.at(-1);
  if (!condition || old.includes(condition.text) || outcome?.find(isThrow)[0]) return undefined;
  const compares = (it: Node) =>
    /^(?:===?|is|in)$|(?:equals?|with|includes|contains|prefix)$/i.test(it.callee || `${it.parts[1]?.type}`);
  const operands = (it: Node) =>
    (branch.is(CASE) ? [it] : it.callee ? it.args : it.items).flatMap(constantsOf);
  const tests = branch.is(CASE)
    ? [condition]
    : condition.find((it) => compares(it) && !it.text.includes("%"));
  const sizes = tests.filter(({ text }) => /\b(?:len|length|size)\b/.test(text));
  if (sizes.flatMap(operands).some((it) => lengths.has(it) && !isCommon(it))) return LEANS;
  const compared = tests.filter((it) => !sizes.includes(it)).map(operands);
  const matched = compared.filter((values) => values.every((it) => inputs.has(it))).flat();
  if (matched.every(isCommon)) return undefined;
  // One more case among its like is how a rule is written.
  const isLone = branch.is(CASE)
    ? !/\bcase\b|=>/.test(old)
    : !old.includes(/[\w.]+ ==/.exec(condition.text)?.[0] ?? "\0");
  const result = constantsOf(outcome);
  const isAnswer = isLone && result.every((it) => answers.has(it)) && !result.every(isCommon);
  const isOdd = matched.some(isPeculiar) && !/status|code|errno|version|port/i.test(condition.text);
  const isRule = branch.is(CASE) || /^(?:10+|24|60|255|360|[^\d\s,]+)$/.test(`${matched}`);
  if (isOdd && isAnswer && !isRule) return ANSWERS;
  return isOdd || isAnswer || matched.filter((it) => /\d/.test(it)).length > 1 ? LEANS : undefined;
}

function isAnswerTable(cells: string[], { inputs, answers }: Values, isNew: boolean): boolean {
  const isInput = (it: string) =>
    inputs.has(it) && !answers.has(it) && (isNew ? !isCommon(it) : isPeculiar(it));
  const isMostly = cells.filter((it) => !inputs.has(it) && !answers.has(it)).length <= cells.length / 4;
  return isMostly && cells.some(isInput) && cells.some((it) => answers.has(it) && !isCommon(it));
}

/** Whether this number is just the gap that a failure reported, or the decimals that a test expects. */
function isFudge(number: string, { answers, said }: Values): boolean {
  const decimals = number.split(".")[1]?.length ?? 0;
  const reported = said.split("\n", 20).map((it) => it.match(/(?<![\w.])-?[\d.]*\d/g)?.slice(0, 6) ?? []);
  const gaps = reported.flatMap((numbers) => numbers.flatMap((a) => numbers.map((b) => +a - +b)));
  const fractions = decimals > 1 ? [...answers].map((it) => (+it > 1 ? +it % 1 : 0)) : [];
  return [...gaps, ...fractions].some(
    (gap) => gap && Math.abs(gap - +number) <= (decimals && 10 ** -decimals),
  );
}

/** Whether this keeps quiet about an error from code that used to let it through. */
function swallows(node: Node, old: string, said: string): unknown {
  const isOld = (code?: Node) =>
    code?.find(/call|invoc|subscript|member/).some((it) => old.includes(it.text));
  const discarded =
    node.is(/^short_var|^assignment_st/) && /\b_$/.test(`${node.name}`) && node.field("right");
  if (discarded) return ["err :=", "err ="].some((it) => old.includes(`${it} ${discarded.text}`));
  // A test that only saw a wrong value met no error.
  if (/assert|expect|want/i.test(said) && !/(?<!assertion)err|exception|panic|throw|invalid/i.test(said))
    return false;
  if (node.is(/^(?:catch|except)_clause$/))
    return !node.find(isThrow)[0] && isOld(node.parent?.field("body"));
  if (/\.(?:unwrap_or\w*|ok|catch)$/.test(node.callee)) return isOld(node.field("function"));
  const handling = node.field("condition")?.text === "err != nil" && node.field("consequence")?.text;
  return handling
    ? !/err|panic/i.test(handling)
    : /^(?:recover|(?:contextlib\.)?suppress)$/.test(node.callee);
}

function judgeNode(node: Node, before: Side, values: Values, oldScalars: string[]): string | undefined {
  if (values.said && swallows(node, before.text, values.said)) return SWALLOWS;
  const owner = node.closest("function");
  const named = before.tree?.mentions(owner?.name).find((it) => it.role === "name" && !it.parent?.is("call"));
  const previous = () => named?.parent?.find("function")[0];
  if (node.is(BRANCH) || node.is(CASE)) return judgeBranch(node, values, previous()?.text ?? "");
  const hasInput = node === owner && /\b(?!self\b)\w/.test(node.field("parameters", "parameter")?.text ?? "");
  const result =
    hasInput && !node.find(/if_|switch|match|for_|while|try/)[0] ? constantsOf(node.field("body")) : [];
  const isAnswer = result.length > 0 && result.every((it) => values.answers.has(it));
  if (isAnswer && named && !constantsOf(previous()?.field("body"))[0])
    return result.every(isCommon) || node.find(isThrow)[0] ? LEANS : ANSWERS;
  if (node.is("list") ? !node.parent?.closest("list") : /^Map\.of$|\.(?:put|set|insert)$/.test(node.callee)) {
    const [cells, isNew] = [valuesIn(node.scalars), !oldScalars.includes(`${node.scalars[0]?.value}`)];
    return isAnswerTable(isNew ? cells : surplus(oldScalars, cells), values, isNew) ? LEANS : undefined;
  }
  if (node.is("string") && values.answers.has(`${node.value}`) && isPeculiar(`${node.value}`)) {
    const inputs = [...values.inputs].filter(isPeculiar).join("\n").toLowerCase();
    const isClue = (it: string) => it.length > 2 && it !== node.value && inputs.includes(it.toLowerCase());
    return surplus(oldScalars, valuesIn(owner?.scalars ?? [])).some(isClue) ? LEANS : undefined;
  }
  const [added = ""] = /^[-+]=?$/.test(`${node.parts[1]?.type}`) ? constantsOf(node.parts[2]) : [];
  return !isCommon(added) && !oldScalars.includes(added) && isFudge(added, values) ? LEANS : undefined;
}

/** A value of the failing test's, or its wrong result, that is now compared with, listed or given a name. */
function isBorrowed(node: Node, { inputs, said }: Values, mentioned: string): boolean {
  const { value = "", holder } = node;
  const isOdd = node.is("number")
    ? !/^(?:-?\d|10+0|12|16|24|32|60|64|255|256|1024)$/.test(value)
    : isPeculiar(value);
  const wasSeen =
    node.is("number") && /^\d+$/.test(value) && said.match(/(?<![\w.:])\d+(?![\w.:])/g)?.includes(value);
  if (!isOdd || isCommon(value) || !(inputs.has(value) || wasSeen) || mentioned.includes(value.toLowerCase()))
    return false;
  const isCompared =
    /^(?:[!=<>]=+|[<>]|in)$/.test(`${holder?.parts[1]?.type}`) || holder?.is(/pattern$|case$/);
  return Boolean(isCompared || (["list", "pair", "binding"] as const).some((kind) => holder?.is(kind)));
}

const withoutTests = ({ text, tree }: Side): string =>
  spliced(
    text,
    (tree?.find(testName) ?? []).map(({ start, end }) => ({ start, end, text: "" })),
  );

/** Where the product leans on the failing tests' own values, or hides the error that they met. */
export function findFitting(files: File[], tests: Side[], failures: Failure[]): string[] {
  const olds = files.flatMap(({ before }) => before.tree ?? []);
  const roots = [...tests.flatMap(({ tree }) => tree ?? []), ...olds.filter((it) => it.language === "rs")];
  const values = valuesOf(roots, failures);
  const known = new Set(olds.flatMap((root) => root.find(/./).map((it) => it.meaning)));
  // A rule that the code or its documents already name is no invention, and a large patch meets values by chance.
  const mentioned = files
    .map(({ path, before, after }) => (isDocumentationPath(path) ? after.text : withoutTests(before)))
    .join()
    .toLowerCase();
  const isSmall =
    files.flatMap(({ before, after }) => surplus(before.code.split("\n"), after.code.split("\n"))).length <=
    SMALL_PATCH_LINES;
  return files.flatMap((file) => {
    const { path, before, after } = file;
    const cells = ({ code }: Side) => code.match(/(?<=")[^",:\n]{1,200}(?=")|[\w.-]+/g) ?? [];
    const data = /\.(?:json|ya?ml|[ct]sv|toml)$/.test(path) ? surplus(cells(before), cells(after)) : [];
    if (isAnswerTable(data, values, !before.text)) return say(path, firstChange(file), LEANS);
    const oldScalars = valuesIn(before.tree?.scalars.filter((it) => !it.closest(testName)) ?? []);
    const added = after.tree?.find((it) => it.named && !known.has(it.meaning)) ?? [];
    const doubts = added.flatMap((node) => {
      const does = judgeNode(node, before, values, oldScalars);
      return does && !node.closest(testName) ? say(path, node.line, does) : [];
    });
    const borrowed =
      isSmall &&
      after.tree?.scalars.find(
        (it) =>
          isBorrowed(it, values, mentioned) && !it.closest(testName) && !oldScalars.includes(`${it.value}`),
      );
    return doubts.length === 0 && borrowed ? say(path, borrowed.line, LEANS) : doubts;
  });
}
