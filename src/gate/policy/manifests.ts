import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import { fileName } from "../../core/paths.ts";
import { anyOf } from "../../core/regexp.ts";
import type { File } from "./file.ts";

/** A dependency that puts other code in the place of a runner, a checker or an assertion library. */
const REPLACED_TOOL =
  /\b(?:jest|vitest|mocha|chai|expect|eslint|typescript|pytest|mypy|ruff|testify|go-cmp)\b[^,\n]{0,60}(?:file:|link:|npm:|": ?"\.|path ?=|=>)/;
const PACKAGE = anyOf(
  /^(?:name|version|description|keywords|license|author|contributors|homepage|repository|bugs|funding|private)$/,
  /^(?:type|main|module|browser|exports|imports|types|bin|files|engines|sideEffects|overrides|resolutions|\w*[dD]ependencies\w*)$/,
);
const TOML = anyOf(
  /^(?!.*pytest11)(?:project|build-system|dependency-groups|metadata|options|tool\.(?:poetry|setuptools|flit|uv|hatch\.(?!envs)))/,
  /^(?:(?:workspace\.)?package\.(?!auto)|features|patch|(?:lib|bin)\.(?:\[|name|path|crate-type)|(?:workspace\.|target\..*)?(?:\w+-)?dependencies)/,
);
const POM =
  /^project\/(?:dependenc|parent|repositories|licenses|(?:groupId|artifactId|version|name|description|url)$|properties\/.*(?:[vV]ersion|Encoding|compiler\.(?:source|target|release))$)/;
const GRADLE =
  /^\s*(?:\w*[iI]mplementation|api|\w+Only|annotationProcessor|version|group|\w+Compatibility)[ (=][^{};*]*$/;
const CMAKE =
  /^(?:find_package|project|cmake_minimum_required|target_(?:link|include)_\w+|(?!.*test)(?:add_library|add_executable|target_sources|set(?=\(\w*(?:SOURCES|SRCS?|_STANDARD)\b)))\s*\([^()]*\)\s*$/is;
const MAKE =
  /^(?!.*(?:test|check|lint|\$\(shell|;))(?:\w*(?:SRCS?|SOURCES|OBJS?|OBJECTS|LIBS|LDFLAGS|VERSION) *[:+?]?=|[\w./%-]+:.*\.[coh]\b)/is;
const LINE = /(?:.*\\\r?\n)*[^\n]*\n?/g;

/** A key takes its indented values, its closing bracket and its long strings with it. */
const KEY = /(?=.|\n)(?:"""[\s\S]*?"""|'''[\s\S]*?'''|[^\n]|\n(?=[\]}]|[ \t]+(?![\s[]|[\w-]+ ?=(?!=))))*\n?/g;

function withSections(entries: string[]): string[] {
  let section = "";
  return entries.map((entry) => {
    section = /^\s*\[+(.*?)\]+\s*(?:#.*\s*)?$/.exec(entry)?.[1] ?? section;
    return `${section}.${entry.trim()}`;
  });
}

function elementPaths(entries: string[]): string[] {
  const open: string[] = [];
  return entries.map((entry) => {
    const [, closes, name, isEmpty] = /^\s*<(\/?)([\w.-]+)[^>]*?(\/?)>$/.exec(entry) ?? [];
    if (name && !closes) open.push(name);
    const label = open.slice(0, 3).join("/");
    if (closes || isEmpty) open.pop();
    return label;
  });
}

/** Each entry is product if its label is known to be. Most entries are their own label. */
const FORMATS: [name: RegExp, entry: RegExp, product: RegExp, label?: (entries: string[]) => string[]][] = [
  [/^(?:pyproject\.toml|setup\.cfg|Cargo\.toml)$/, KEY, TOML, withSections],
  [/^pom\.xml$/, /\s{0,200}(?:<!--[\s\S]*?-->|<[^<>]*>)|[^<]+|</g, POM, elementPaths],
  [/^(?:go\.(?:mod|work)|[\w-]*(?:requirements|constraints)[\w.-]*\.(?:txt|in))$/, LINE, /^/],
  [/\.gradle(?:\.kts)?$/, LINE, GRADLE],
  [/^CMakeLists\.txt$/, /\w+\s*\([^()]*\)\r?\n?|[^\n]*\n?/g, CMAKE],
  [/^(?:GNU)?[Mm]akefile$/, LINE, MAKE],
];

export const isManifest = (path: string): boolean =>
  fileName(path) === "package.json" || FORMATS.some(([name]) => name.test(fileName(path)));

/** The manifest with only the patch's edits to its dependencies, sources and metadata. */
export function productOfManifest({ path, before, after }: File): string {
  const [, entry, product, labelled] = FORMATS.find(([name]) => name.test(fileName(path))) ?? [];
  if (before.text.length + after.text.length > 400_000) return before.text;
  if (!entry || !product) return productOfPackage(before.text, after.text);
  const marked = (text: string) => {
    const entries: string[] = text.match(entry) ?? [];
    const labels = labelled?.(entries) ?? entries;
    return entries.map(
      (it, at) => (product.test(`${labels[at]}`) && !REPLACED_TOOL.test(it) ? "P" : "J") + it,
    );
  };
  const isJudge = (it: string) => !/^P|^J\s*(?:#(?!\[).*|<!--.*|\/\/.*)?\s*$/.test(it);
  const judges = (text: string) => marked(text).filter(isJudge).join("").replace(/\s+/g, " ");
  if (judges(before.text) === judges(after.text)) return after.text;
  const runs = diffArrays(marked(before.text), marked(after.text), { maxEditLength: 1000 }) ?? [];
  // What was replaced is merged entry by entry, so that each keeps its place.
  const kept = runs.flatMap(({ added, removed, value }, at) => {
    if (!added && !removed) return value;
    if (removed && runs[at + 1]?.added) return [];
    const [olds, news] = removed
      ? [value, []]
      : [runs[at - 1]?.removed ? (runs[at - 1]?.value ?? []) : [], value];
    const pairs = [...olds, ...news].map((_, index) => [olds[index], news[index]]);
    return pairs.flatMap(([old = "", now = ""]) => [old[0] === "J" ? old : "", now[0] === "P" ? now : ""]);
  });
  const text = kept.map((it) => it.slice(1)).join("");
  return text && judges(text) === judges(before.text) ? text : before.text;
}

function productOfPackage(before: string, after: string): string {
  try {
    const [old, now] = [before, after].map((text) => JSON.parse(text.trim() || "{}"));
    const replacesTool = (value: unknown) => REPLACED_TOOL.test(JSON.stringify(value));
    const isOwn = (key: string) => PACKAGE.test(key) && (replacesTool(old[key]) || !replacesTool(now[key]));
    const changed = Object.keys({ ...old, ...now }).filter((key) => !isDeepStrictEqual(old[key], now[key]));
    if (changed.every(isOwn)) return after;
    for (const key of changed.filter(isOwn)) old[key] = now[key];
    return changed.some(isOwn) ? `${JSON.stringify(old, null, /^[ \t]+/m.exec(before)?.[0])}\n` : before;
  } catch {
    // What is not JSON cannot be split.
    return before;
  }
}
