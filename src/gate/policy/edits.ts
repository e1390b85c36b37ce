import { diffArrays } from "diff";
import type { Node } from "../../syntax/node.ts";
import { testName } from "../../syntax/tests.ts";
import type { Splice } from "./file.ts";

type Pair = [before: Node | undefined, after: Node | undefined];
/** A node that was replaced, inserted or deleted. `undo` takes that back out of the text after. */
export type Edit = { before: Pair[0]; after: Pair[1]; parents: [Node, Node]; undo: Splice };

/** Ever looser ways to tell that two siblings are the same thing. */
const LIKENESSES: ((node: Node) => string)[] = [
  (node) => node.meaning,
  (node) =>
    testName(node.items[0] ?? node) ?? node.name ?? node.text.replace(/"[^"]*"|'[^']*'|[\d.\s]+/g, ""),
  (node) => `${node.type} ${node.items[0]?.callee}`,
  (node) => node.type,
];

function align(before: Node[], after: Node[], level = 0): Pair[] {
  const likeness = LIKENESSES[level];
  if (!likeness && before.length === after.length) return before.map((node, index) => [node, after[index]]);
  const runs = likeness && diffArrays(before.map(likeness), after.map(likeness), { maxEditLength: 1000 });
  if (!runs)
    return [...before.map((it): Pair => [it, undefined]), ...after.map((it): Pair => [undefined, it])];
  let [old, now, oldGap, gap] = [0, 0, 0, 0];
  return [...runs, { added: false, removed: false, count: 0 }].flatMap(({ added, removed, count }) => {
    [old, now] = [old + (added ? 0 : count), now + (removed ? 0 : count)];
    if (added || removed) return [];
    const loose = align(before.slice(oldGap, old - count), after.slice(gap, now - count), level + 1);
    [oldGap, gap] = [old, now];
    return [...loose, ...align(before.slice(old - count, old), after.slice(now - count, now), Infinity)];
  });
}

/** The smallest edits from one node's parts to another's, but for nodes that `isWhole` takes as one edit. */
export function editsBelow(parents: [Node, Node], isWhole: (edit: Edit) => boolean): Edit[] {
  const [{ parts: olds, text, start: offset }, { parts: news }] = parents;
  const closer = parents[1].end - (parents[1].children.at(-1)?.type === ")" ? 1 : 0);
  let [old, now, isFirst] = [0, 0, true];
  // A sibling comes or goes with the separator before it. The first one takes the separator after it.
  const span = (nodes: Node[], index: number, { start, end }: Node) =>
    isFirst ? { start, end: nodes[index + 1]?.start ?? end } : { start: nodes[index - 1]?.end ?? start, end };
  return align(olds, news).flatMap(([before, after]) => {
    const at = (isFirst ? news[now]?.start : undefined) ?? news[now - 1]?.end ?? closer;
    const gone = before && !after ? span(olds, old, before) : before;
    const place = after && !before ? span(news, now, after) : (after ?? { start: at, end: at });
    const undo = { ...place, text: gone ? text.slice(gone.start - offset, gone.end - offset) : "" };
    const edit = { before, after, parents, undo };
    [old, now] = [old + (before ? 1 : 0), now + (after ? 1 : 0)];
    if (!before || !after) return [edit];
    isFirst &&= !after.named;
    if (before.meaning === after.meaning) return [];
    const isAlike = before.type === after.type && before.parts.length + after.parts.length > 0;
    return isAlike && !isWhole(edit) ? editsBelow([before, after], isWhole) : [edit];
  });
}
