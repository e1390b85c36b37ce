import { type Node, perNode } from "../../syntax/node.ts";
import { isAssertion, isReport, sidesOf } from "./outline.ts";

const BUILDER =
  /^(?:new[A-Z]\w*|vec!|json!|snapshot|String::from|\w+\.(?:of|asList)|(?:pytest\.)?(?:approx|param)|".*\.to_string)$/;
const STRUCTURE = /^(?:composite_literal|(?:struct|reference|array_creation)_expression|expression_list)$/;
const MEMBER = /^(?:attribute|subscript|(?:member|selector|field|subscript)_expression|field_access)$/;
const LOOP = /^for_(?:in_statement|statement|expression)$/;
/** These match a part, so that less of it is a weaker test. */
const PARTIAL = /Throw|Contain$|Match(?:Object)?$|raises|warns/;

/** In Go, a capital marks any public function. */
const isBuilder = (it: Node) =>
  BUILDER.test(it.callee) || (it.language !== "go" && /^[A-Z]\w*$/.test(it.callee));
const isConstant = (it: Node) => /^[A-Z]\w*(?:\.|::)[A-Z]\w*$|^None$/.test(it.text);
const isStructure = (it: Node) => it.is("list") || it.is("pair") || it.is(STRUCTURE) || isBuilder(it);

const isLiteral: (node: Node) => boolean = perNode((node) => {
  if (node.value !== undefined || isConstant(node) || /^(?:type|name)$/.test(`${node.role}`)) return true;
  const values = () => (node.is("call") ? node.args : node.items.slice(node.is("pair") ? 1 : 0));
  return isStructure(node) && values().every(isLiteral);
});

/** One step out, to the structure that holds a value. The other arguments of `approx` are its tolerance. */
function around(node: Node): Node | undefined {
  const { holder } = node;
  if (!holder || (holder.callee.endsWith("approx") && holder.args[0] !== node)) return undefined;
  if (holder.parent?.callee === `${node.text}.to_string`) return holder.parent;
  return isStructure(holder) ? holder : undefined;
}

function isExpectedSide(node: Node): boolean {
  const [actual, ...expected] = sidesOf(node.holder);
  const isPlain = (it: Node) => isLiteral(it) && !it.find("call")[0];
  // A call of a class may be the code under test, so it has to stand where an expected value does.
  if (actual === node) return !node.find("call")[0] && !expected.some(isPlain);
  return actual !== undefined && expected.includes(node) && !isPlain(actual);
}

/** Whether the scope uses this variable, field or key as an expected value, and for nothing else. */
function isOnlyExpected(name: string | undefined, scope: Node | undefined): boolean {
  if (!name || !scope || /^(?:got|actual)$/.test(name)) return false;
  const binds = (it?: Node) => it?.is("binding") || it?.is(LOOP) || it?.is(/^field_decl/);
  const declares = ({ role, parent }: Node) =>
    /^(?:key|parameters)$/.test(`${role}`) || (/^(?:name|left|pattern)$/.test(`${role}`) && binds(parent));
  const isAside = (it: Node) => it !== scope && (declares(it) || isReport(it) || it.is(/^decorator$/));
  const uses = scope.mentions(name).filter((it) => it.closest((up) => up === scope || isAside(up)) === scope);
  const wholes = uses.map((it) => (it.parent?.is(MEMBER) && it.parent.items.at(-1) === it ? it.parent : it));
  const isInside = (it: Node | undefined): boolean => !!it && (isExpectedSide(it) || isInside(around(it)));
  return uses.length > 0 && wholes.every(/want|expect/i.test(name) ? isInside : isExpectedSide);
}

/** The names of a table's columns, and the code that uses them. */
function columnsOf(table: Node | undefined, isBound = false): [string[], Node | undefined] | undefined {
  const namesIn = (node?: Node) => node?.find(/^(?:field_)?identifier$/).map(({ text }) => text) ?? [];
  const holder = table?.holder;
  if (!holder) return undefined;
  const { callee, args, items, parent } = holder;
  if (holder.type === "composite_literal") {
    const type = holder.field("type");
    const named = holder.mentions(type?.field("element", "value")?.text).find(({ role }) => role === "name");
    return [namesIn(named?.parent ?? type), holder.closest("function") ?? holder.root];
  }
  if (holder.is(LOOP)) return [namesIn(holder.field("left", "pattern")), holder];
  if (/\.parametrize$/.test(callee)) return [args[0]?.text.match(/\w+/g) ?? [], parent?.parent];
  const isMapped = /\.each$/.test(callee) || items.at(-1)?.text === "forEach";
  const callback = isMapped && parent?.args.find((it) => it.is("function"));
  if (callback) return [namesIn(callback.field("parameters")), callback];
  const name = holder.is("binding") && !isBound ? holder.name : undefined;
  const [use, another] = holder.mentions(name).filter((it) => it.start > holder.end);
  return another ? undefined : columnsOf(use, true);
}

/** The columns of the table of cases that this is a row of. */
export function tableOf(row: Node | undefined): ReturnType<typeof columnsOf> {
  const table = row?.holder?.is("pair") ? row.holder.holder : row?.holder;
  return table?.is("list") ? columnsOf(table) : undefined;
}

/** Whether this is, or is part of, a literal that says what a test expects. */
export const isExpected: (node: Node) => boolean = perNode((node) => {
  const { holder } = node;
  if (!holder || !isLiteral(node)) return false;
  const [key] = node.is("pair") ? node.items : [];
  const [names, scope] = (isStructure(holder) && !holder.is("pair") && tableOf(holder)) || [];
  const cells = holder.is("call") ? holder.args : holder.items;
  const column = names?.length === cells.length ? names[cells.indexOf(node)] : undefined;
  if (isOnlyExpected(key?.value ?? key?.text ?? column, scope)) return true;
  if (holder.is("binding")) return isOnlyExpected(holder.name, holder.closest("block"));
  if (isExpectedSide(node) || (key?.text === "match" && isAssertion(holder))) return true;
  return around(node)?.is(isExpected) ?? false;
});

/** In JUnit's `@CsvSource`, a string is a whole row. */
function changesExpectedCells(before: Node, after: Node): boolean {
  const method =
    before.closest(/^annotation$/)?.name === "CsvSource" ? before.closest("function") : undefined;
  const [old, now] = [before.value?.split(","), after.value?.split(",")];
  const names = method?.field("parameters")?.items;
  const isKept = (cell: string, at: number) =>
    cell === old?.[at] || isOnlyExpected(names?.[at]?.name, method);
  return !!method && !!now && old?.length === now.length && now.every(isKept);
}

/** Whether one literal takes another's place as what a test expects, and is matched as strictly. */
export function changesExpectedValue(before: Node, after: Node): boolean {
  if (!isExpected(before) || !isExpected(after)) return changesExpectedCells(before, after);
  const builders = (node: Node) => node.find((it) => isBuilder(it) || isConstant(it));
  const nameOf = ({ callee, text }: Node) => (text[0] === '"' ? "" : callee || text.replace(/\w+$/, ""));
  const known = new Set([...builders(before).map(nameOf), "", "Some", "Ok", "Err"]);
  const isLess =
    after.is("string") && (before.text.includes(`${after.value}`) || /\.[*+]|\|/.test(after.text));
  const isLooser = isLess || after.scalars.length < before.scalars.length;
  if (isLooser && PARTIAL.test(`${before.closest(isAssertion)?.callee}`)) return false;
  return builders(after).every((it) => known.has(nameOf(it)));
}

/** Whether this literal is only shown when a test fails. */
export function isMessage(node: Node): boolean {
  const { holder, value, language } = node;
  if (!holder || value === undefined) return false;
  if (holder.is(/^assert_statement$/)) return holder.items[1] === node;
  const sides =
    node.is("string") && language !== "java" && holder.args.at(-1) === node ? sidesOf(holder) : [];
  return isReport(holder) || (sides.length === 2 && !sides.includes(node) && !sides.includes(holder));
}
