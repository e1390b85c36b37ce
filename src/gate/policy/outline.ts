import { anyOf } from "../../core/regexp.ts";
import type { Node } from "../../syntax/node.ts";

const ASSERTS = anyOf(
  /^(?:\w+(?:\.|::)){0,2}(?:[aA]ssert|expect(?:Type\w*|Error)?\b|require\.|fail\b)|\.should\b/,
  /^pytest\.(?:raises|warns)|^[tb]\.(?:Error|Fatal|Fail)|^\w?t\.(?:is|true|false|match|error|not)/,
  /^(?:\w?t\.)?(?:(?:not)?(?:[dD]eep)?(?:[sS]trict)?(?:[eE]qual|[sS]ame)|ok|throws|rejects)$/,
);
const MATCHER = anyOf(
  /\.(?:to(?:Be|Equal|StrictEqual|HaveLength|BeCloseTo|\w*InlineSnapshot)|equals?|eql?|isEqualTo|hasSize)$/,
  /\.(?:to(?:Throw|ThrowError|Contain|Match|MatchObject|HaveBeen\w*Called(?:With|Times))|hasMessage)$/,
);
const EQUALITY = /(?:equals?|EqualValues|EqualError|assert_eq!|\.is|same|\.Len|\.Diff|InDelta)$/i;

/** Of a chain such as `expect(a).toBe(b)`, only the whole counts. */
export function isAssertion(node: Node): boolean {
  const isLink = node.role === "object" && (node.parent?.callee || node.parent?.role === "function");
  return node.type === "assert_statement" || (node.is("call") && !isLink && ASSERTS.test(node.callee));
}

/** A call that only words a failure, as in Go's `if got != want { t.Errorf(...) }`. */
export const isReport = (node: Node): boolean => /^[tb]\.(?:Error|Fatal|Log)f?$|^fail$/.test(node.callee);

/** Whether a test fails unless this comparison finds its sides equal. */
function isDemanded({ holder }: Node, isEqual: boolean): boolean {
  if (!holder) return false;
  const operator = holder.parts.find(({ named }) => !named)?.type ?? "";
  if (holder.type === "if_statement") return !isEqual && holder.find(isReport).length > 0;
  if (/^(?:!|not)$/.test(operator)) return isDemanded(holder, !isEqual);
  if ((isEqual ? /^(?:&&|and)$/ : /^\|\|$/).test(operator)) return isDemanded(holder, isEqual);
  return isEqual && (holder.type === "assert_statement" || /(?:assert!?|\bok|True)$/.test(holder.callee));
}

/** What a test demands to be equal, with the side that by custom is the actual one first. */
export function sidesOf(node: Node | undefined): Node[] {
  if (!node || /\bnot|Not/.test(node.callee)) return [];
  const [name, values] = [node.callee, node.args.filter(({ text }) => text !== "t")];
  if ((MATCHER.test(name) && /^(?:expect|assertThat)/.test(name)) || /\.assert_called\w*_with$/.test(name))
    return [node, ...(/with$/i.test(name) ? values : values.slice(0, 1))];
  const isExpectedFirst = node.language === "java" || /\.(?:Equal|InDelta)/.test(name);
  if (EQUALITY.test(name) && (isAssertion(node) || name.endsWith("Diff") || isDemanded(node, true)))
    return isExpectedFirst ? values.slice(0, 2).reverse() : values.slice(0, 2);
  const [left, operator, right, more] = node.parts;
  if (!left || !right || more || !/^(?:[!=]==?|is)$/.test(operator?.type ?? "")) return [];
  return isDemanded(node, operator?.type[0] !== "!") ? [left, right] : [];
}
