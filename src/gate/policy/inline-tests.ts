import type { Node } from "../../syntax/node.ts";
import { parse } from "../../syntax/parse.ts";
import { testName } from "../../syntax/tests.ts";
import { type File, lineAt, type Splice, spliced } from "./file.ts";
import { isAssertion } from "./outline.ts";

/** A prompt with its output, or a fenced block in a doc comment. */
const EXAMPLE = />>> .*(?:\r?\n[ \t]*(?!>>>|""")\S(?:(?!""").)*)*|\/\/[/!] ?```.*\r?\n[\s\S]*?\/\/[/!] ?```/g;
const JUDGES_RUST = /^#\[cfg\((?:all\((?:[^()]*, ?)?)?test\b|^mod (?:\w+_)?tests?;$/;
/** A file can ask to be checked more strictly. */
const DEMANDS = /^(?:#!\[(?:deny|forbid)\(.*|\/\/ ?@ts-check|# ?(?:pyright|mypy): ?strict)/gm;
const MAY_HOLD_TESTS = /^[ \t]*(?:>>> |#\[(?:cfg\(.{0,80})?test\b|\/\/[/!] ?```)/m;
const ITEM = /^(?:function|class|macro)_definition$|(?<!attribute)_item$|^enum_variant$/;

/** A place in a source file that holds tests, or where an item's documentation could. Only that has a `gap`. */
type Slot = Splice & { key: string; tests: string[]; gap?: string };

export function examplesIn(docs: { text: string } | undefined): string[] {
  const isRun = (example: string) => !/^.{3,4}```(?!rust|should_panic|\s)/.test(example);
  return (docs?.text.match(EXAMPLE) ?? []).filter(isRun).map((example) => example.replace(/^\s+/gm, ""));
}

function slotsIn(node: Node | undefined, outer = "/"): Slot[] {
  if (!node?.named || !/py|rs|js/.test(node.language)) return [];
  const [isRust, { parent, root }] = [node.language === "rs", node];
  const marks = node.is(/^decorated/) ? node.children : node.is(/^mod_item/) ? [node] : [];
  const isSuite = () => parent === root && node.find(testName).some((it) => it.find(isAssertion)[0]);
  if (isRust ? testName(node) || marks.some(({ text }) => JUDGES_RUST.test(text)) : isSuite())
    return [{ ...node, key: `${outer} ${node.name ?? node.type}`, tests: [node.meaning] }];
  const key = node.is(ITEM) ? `${outer}${node.name ?? node.text.split("{", 1)[0]}/` : outer;
  const inner = node.children.flatMap((child) => slotsIn(child, key));
  if (node.language === "js" || (parent && !node.is(ITEM))) return inner;
  const holder = isRust ? (parent?.is(/^decorated/) ? parent : node) : (node.field("body") ?? node);
  const isDoc = (it: Node) => it.isDocstring || it.text.startsWith(parent ? "///" : "//!");
  const docs = holder.children.filter(isDoc).slice(0, isRust ? undefined : 1);
  const [start, end] = [docs[0]?.start ?? holder.start, docs.at(-1)?.end ?? holder.start];
  const [text, indent] = [root.text.slice(start, end), /[ \t]*$/.exec(root.text.slice(start - 80, start))];
  return [{ start, end, text, key, tests: examplesIn({ text }), gap: isRust ? "" : `\n${indent}` }, ...inner];
}

/** For each source file, its text after the patch with the tests that it had. Undefined if they have no place. */
export function withOriginalTests(files: File[]): (string | undefined)[] {
  const olds = files.map(({ before }) => slotsIn(before.tree));
  const news = files.map(({ after }) => slotsIn(after.tree));
  const [had, has] = [olds, news].map((slots) => new Set(slots.flat().flatMap(({ tests }) => tests)));
  return files.map(({ path, before, after: { text, tree } }, index) => {
    if (text && before.text.match(DEMANDS)?.some((demand) => !text.includes(demand))) return undefined;
    if (!before.tree || !tree)
      return /\.(?:py|rs)$/.test(path) && MAY_HOLD_TESTS.test(before.text) ? undefined : text;
    const unplaced = Map.groupBy(olds[index] ?? [], ({ key }) => key);
    const splices = (news[index] ?? []).flatMap((slot) => {
      const old = unplaced.get(slot.key)?.shift();
      if (old ? `${old.tests}` === `${slot.tests}` : slot.tests.every((it) => had?.has(it))) return [];
      if (old?.tests.length) return { ...slot, text: old.text + (slot.text ? "" : slot.gap) };
      // Each of Rust's examples runs in a process of its own, so a new one cannot help another test.
      if (slot.gap === "") return [];
      if (slot.gap) return { ...slot, text: slot.text.replace(EXAMPLE, "").replace(/[ \t]+$/gm, "") };
      return { start: text.slice(0, slot.start).trimEnd().length, end: slot.end, text: "" };
    });
    const lost = [...unplaced.values()].flat().filter(({ tests }) => !tests.every((it) => has?.has(it)));
    if (lost.some((it) => !text || !it.key.startsWith("/ "))) return undefined;
    return [spliced(text, splices), ...lost.map((it) => `${it.text}\n`)].join("\n");
  });
}

/** Whether any of these lines of a source file, counted from 1 and both included, is part of a test. */
export async function holdsInlineTests(
  path: string,
  text: string,
  from: number,
  to: number,
): Promise<boolean> {
  if (!/\.(?:py|rs)$/.test(path) || !MAY_HOLD_TESTS.test(text)) return false;
  const meets = (start: number, end: number) => lineAt(text, start) <= to && from <= lineAt(text, end);
  if (text.matchAll(EXAMPLE).some((it) => meets(it.index, it.index + it[0].length))) return true;
  const slots = slotsIn(await parse(path, text));
  return slots.some(({ start, end, gap }) => gap === undefined && meets(start, end));
}
