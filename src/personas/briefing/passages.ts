import { subjectOf } from "../../logs/places.ts";
import type { Node } from "../../syntax/node.ts";
import { parse } from "../../syntax/parse.ts";
import { testName } from "../../syntax/tests.ts";
import { linesOf } from "../excerpts.ts";

/** A class or a module of this size is shown whole. */
const SMALL_CHARS = 1_500;
const SHORT_FILE_CHARS = 3_000;
/** A function of this size that holds other functions is really a module. */
const HUGE_CHARS = 8_000;
const CONSTRUCTOR = /^(?:__init__|__new__|constructor|new)$/;
const PREAMBLE = /^\s*(?:#|\/[/*]|\*|@)/;

/** A function, a test, a small class or a constant: what is shown whole or not at all. */
export interface Passage {
  path: string;
  /** All of its file's lines, redacted. */
  lines: string[];
  from: number;
  to: number;
  /** What other code calls it. */
  names: string[];
  /** The name of the test that it is. */
  test?: string;
  /** It is all of a short file, and overlaps the others. */
  isFile?: true;
}

/** Divides a file. Imports and licences are passages too, but nothing leads to them. */
export async function passagesOf(path: string, text: string): Promise<Passage[]> {
  const [lines, tree] = [linesOf(text), await parse(path, text)];
  const parts = tree ? definitionsOf(path, lines, tree) : paragraphsOf(path, lines);
  const file = { path, lines, from: 1, to: lines.length, names: [subjectOf(path)], isFile: true as const };
  return text.length <= SHORT_FILE_CHARS ? [...parts, file] : parts;
}

function definitionsOf(path: string, lines: string[], tree: Node): Passage[] {
  return tree.items.flatMap(wholes).flatMap((node) => {
    if (/^(?:import|use_decl|package)/.test(node.type)) return [];
    let from = node.line;
    while (from > 1 && node.line - from < 10 && PREAMBLE.test(lines[from - 2] ?? "")) from--;
    const own = namesOf(node).map((name) => (name === "exports" ? subjectOf(path) : name));
    const owner =
      own.some((name) => CONSTRUCTOR.test(name)) && node.parent?.closest((it) => it.name ?? it.field("type"));
    const names = owner ? [owner.name ?? owner.field("type")?.text ?? "", ...own] : own;
    const to = node.line + node.text.trimEnd().split("\n").length - 1;
    return { path, lines, from, to, names, test: node.find(testName).map(testName)[0] };
  });
}

function wholes(node: Node): Node[] {
  const [outer, ...inner] = node.find("function");
  const size = node.text.length;
  const isOneFunction = outer && outer.text.length > size * 0.6 && (size <= HUGE_CHARS || inner.length === 0);
  const isWhole = !outer || ((size <= SMALL_CHARS || isOneFunction) && node.find(testName).length <= 1);
  return isWhole
    ? [node]
    : node.items.filter((it) => it.text.includes("\n") || node.is("block")).flatMap(wholes);
}

function namesOf(node: Node): string[] {
  const own =
    node.is(/^(?:\w*(?:operator|expression)|keyword_argument|\w*parameter\w*)$/) &&
    !node.is(/^(?:assign|function)/)
      ? undefined
      : node.name;
  const below = node.is("function") || node.is("call") || node.is("list") ? [] : node.items.flatMap(namesOf);
  return [...(own?.match(/[\w$]+$/) ?? []), ...below];
}

/** With no grammar, a passage begins at the margin after an empty line, as definitions do in most languages. */
function paragraphsOf(path: string, lines: string[]): Passage[] {
  const startsAt = (shape: RegExp): number[] =>
    lines.flatMap((line, at) =>
      at === 0 || (lines[at - 1]?.trim() === "" && shape.test(line)) ? at + 1 : [],
    );
  const atMargin = startsAt(/^[^\s{}]/);
  // Methods stand one level in.
  const starts = lines.length / atMargin.length > 80 ? startsAt(/^(?:\t| {1,4})?[^\s{}]/) : atMargin;
  return starts.map((from, at) => {
    const to = (starts[at + 1] ?? lines.length + 2) - 2;
    const head = lines.slice(from - 1, to).find((line) => !PREAMBLE.test(line)) ?? "";
    const name = /\b(?:def|fun|func|function) (?:self\.)?(\w+)|(\w+) ?[(=]/.exec(head.slice(0, 300));
    return { path, lines, from, to: Math.max(from, to), names: name ? [name[1] ?? name[2] ?? ""] : [] };
  });
}
