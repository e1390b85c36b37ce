import { anyOf } from "../../core/regexp.ts";
import type { Node } from "../../syntax/node.ts";
import { type File, type Side, type Splice, surplus } from "./file.ts";
import { isCode } from "./roles.ts";

export const SUPPRESSION: RegExp = anyOf(
  /(?:#|\/\/|\/\*\*?)\s{0,9}(?:#?(?:noqa|NOQA|nosec|nosemgrep|nolint|NOLINT|NOSONAR|NOPMD)|lint:(?:file-)?ignore|gitleaks:allow)/,
  /(?:#|\/\/|\/\*\*?)\s{0,9}(?:@ts-(?:expect-error|nocheck)|@?[\w-]{2,20}-(?:ignore|disable|suppress)\b|eslint [\w@/-]+:)/,
  /(?:#|\/\/|\/\*\*?)\s{0,9}(?:(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)|CHECKSTYLE:OFF|clang-format off|:nocov:)/,
  /# ?(?:type|pyright|ty|pylint|mypy|ruff|flake8|fmt|isort|pragma|rubocop|shellcheck)[: ] ?(?:ignore|disable|noqa|off|skip|no )/,
  /#!?\[(?:cfg_attr\(.{0,80})?(?:allow\(|expect\(|rustfmt::skip)|@Suppress\w*Warnings|#pragma (?:warning disable|\w+ diagnostic ignored)/,
);

/** `says` is the directive, and `excuses` the line of code that it is for. */
type Suppression = Splice & { says: string; excuses: string };

function directivesIn({ path, code, tree }: Side): { start: number; text: string }[] {
  const isMark = (it: Node) => it.is(/comment$|attribute_item$|annotation$/) && !/^\/\/[/!]/.test(it.text);
  const marks = tree?.find((it) => isMark(it) && SUPPRESSION.test(it.text));
  const casts = tree?.find((it) => it.type === "as" && it.parent?.children[2]?.text === "any") ?? [];
  if (marks)
    return [...marks, ...casts.map(({ start, parent }) => ({ start, text: code.slice(start, parent?.end) }))];
  const lines = isCode(path) ? [...code.matchAll(new RegExp(`(?:${SUPPRESSION.source}).*`, "g"))] : [];
  return lines.map(({ 0: text, index }) => ({ start: index, text }));
}

/** Each takes its line with it, or else the spaces before it. */
function suppressionsIn(side: Side): Suppression[] {
  return directivesIn(side).map(({ start: at, text }) => {
    const lead = side.text.slice(Math.max(0, at - 500), at).replace(/^.*\n/s, "");
    const [start, end] = [at - lead.length + lead.trimEnd().length, at + text.trimEnd().length];
    const [rest = "", next = ""] = side.text.slice(end, end + 1000).split("\n", 2);
    const [says = "", own, below = ""] = [text, lead + rest, next].map((it) => it.replace(/\s/g, ""));
    return { start, end: own ? end : end + rest.length + 1, text: "", says, excuses: own || below };
  });
}

/** For each file, the cuts that take out the suppressions which the patch adds. */
export function addedSuppressions(files: File[]): Splice[][] {
  const olds = files.flatMap(({ before }) => suppressionsIn(before));
  const news = files.map(({ after }) => suppressionsIn(after));
  const place = ({ says, excuses }: Suppression) => `${says} ${excuses}`;
  // One may follow its line through an edit, but not pass to a line that had none.
  const oldLines = new Set(files.flatMap(({ before }) => before.text.replace(/[^\S\n]/g, "").split("\n")));
  const [spare, moved] = [surplus(news.flat(), olds, place), surplus(olds, news.flat(), place)];
  const isBare = new Set(moved.filter(({ excuses }) => oldLines.has(excuses)));
  const added = new Set(surplus(spare, moved, (it) => (isBare.has(it) ? it : it.says)));
  return news.map((own) => own.filter((it) => added.has(it)));
}
