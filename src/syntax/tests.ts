import type { Node } from "./node.ts";

const DECLARES_TEST = /^(?:[xf]?(?:it|test)|specify|\w+\.test|t\.Run)(?:$|[.[])/;
const MARKS_TEST = /^#\[(?:\w+::)*\w*test\b|(?:^|\s)@[\w.]*Test\b/;

/** The name of the test that this node declares, with its decorators. */
export function testName(node: Node): string | undefined {
  if (!node.is("call") && !node.is("function") && !node.is(/^decorated/)) return undefined;
  const [{ language, name, parent }, [title, ...rest]] = [node, node.args];
  const hasBody = rest.some((it) => it.is("function"));
  if (hasBody && DECLARES_TEST.test(node.callee)) return title?.value ?? title?.text;
  const definition = node.type === "decorated_definition" ? node.children.at(-1) : node;
  if (language === "js" || !definition?.is("function") || parent?.is(/^decorated/)) return undefined;
  const marks = node.children.filter((it) => it.is(/^(?:attribute_item|modifiers|decorator)$/));
  const isMarked = (shape: RegExp) => marks.some(({ text }) => shape.test(text));
  const isNamed = (language === "py" ? /^test/ : /^(?:Test(?!Main$)|Example|Fuzz)/).test(`${name}`);
  return isMarked(MARKS_TEST) || (isNamed && !isMarked(/^@[\w.]*fixture/)) ? name : undefined;
}
