import { type EditedFile, firstChangedLine, lineNumber } from "./edited-file.ts";
import type { Role } from "./file-kinds.ts";
import type { Finding, Rule } from "./rule.ts";
import { matchAll, type Source } from "./source.ts";

/** A configuration key, in JSON, JavaScript, TOML, INI, YAML, XML or a flag, and the change that weakens it. */
export interface Setting {
  role: Role;
  key: RegExp;
  weakens: (before: string[], after: string[]) => boolean;
}

interface Assignment {
  key: string;
  start: number;
  values: string[];
}

const GENERATED =
  /^[^a-z]*(?:<rootDir>\/)?(?:node_modules|dist|build|coverage|target|vendor|venv|git|tox)[^a-z]*$/;
// These have `include` and `exclude` keys too, which choose what is shipped rather than what is checked.
const PACKAGING =
  /\[(?:tool\.(?:setuptools|hatch|poetry|flit|pdm)[\w.-]*|package)\](?:[^\n]|\n(?!\[))*$|optimizeDeps[^}]*$|<(?:resource|testResource|artifactSet|filter)>(?:(?!<\/(?:resource|testResource|artifactSet|filter)>)[\s\S])*$/;

export function excludesMore(before: string[], after: string[]): boolean {
  const known = new Set(before);
  return after.some((value) => !known.has(value) && !GENERATED.test(value));
}

/** No values means everything. A list that is only respelt, for a renamed folder say, is no narrower. */
export function includesLess(before: string[], after: string[]): boolean {
  if (after.length === 0) return false;
  const kept = new Set(after);
  if (before.length > 0 && before.every((value) => kept.has(value))) return false;
  const matches = (values: string[], shape: RegExp): number => matchAll(values.join(" "), shape).length;
  return (
    before.length === 0 ||
    after.length < before.length ||
    matches(after, /\*/) < matches(before, /\*/) ||
    matches(after, /\w\/[\w*]/) > matches(before, /\w\/[\w*]/)
  );
}

export function lowersNumber(before: string[], after: string[]): boolean {
  const remaining = numbers(after);
  return numbers(before).some((limit, index) => (remaining[index] ?? 0) < limit);
}

export function raisesNumber(before: string[], after: string[]): boolean {
  const remaining = numbers(after);
  return numbers(before).some((limit, index) => (remaining[index] ?? Number.POSITIVE_INFINITY) > limit);
}

export function turnsOff(before: string[], after: string[]): boolean {
  return count(after, "false") > count(before, "false") || count(after, "true") < count(before, "true");
}

export function turnsOn(before: string[], after: string[]): boolean {
  return count(after, "true") > count(before, "true");
}

function count(values: string[], word: string): number {
  return values.filter((value) => value.toLowerCase() === word).length;
}

function numbers(values: string[]): number[] {
  return values.map(Number.parseFloat).filter(Number.isFinite);
}

export function forbidWeakening(does: string, settings: Setting[]): Rule {
  return function* ({ files }): Iterable<Finding> {
    for (const setting of settings) {
      for (const file of joinRenamed(files.filter(({ roles }) => roles.includes(setting.role)))) {
        const line = findWeakened(setting, file);
        if (line !== undefined) yield { path: file.path, line, does };
      }
    }
  };
}

/** A config that only changes its extension, as from `.js` to `.cjs`, is compared with its former self. */
function joinRenamed(files: EditedFile[]): EditedFile[] {
  const stem = ({ path, syntax }: EditedFile): string => `${syntax} ${path.replace(/\.\w+$/, "")}`;
  return [...Map.groupBy(files, stem).values()].flatMap((group) => {
    const old = group.find(({ status }) => status === "deleted");
    const next = group.find(({ status }) => status === "created");
    return old && next && group.length === 2 ? [{ ...next, before: old.before }] : group;
  });
}

function findWeakened({ key, weakens }: Setting, file: EditedFile): number | undefined {
  const byKey = (source: Source) => Map.groupBy(readAssignments(source, key, file), (found) => found.key);
  const [before, after] = [byKey(file.before.source), byKey(file.after.source)];
  const valuesOf = (found: Assignment[] = []): string[] => found.flatMap(({ values }) => values);
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    if (!weakens(valuesOf(before.get(name)), valuesOf(after.get(name)))) continue;
    const [only, ...others] = after.get(name) ?? [];
    return only && others.length === 0 ? lineNumber(file.after, only.start) : firstChangedLine(file);
  }
  return undefined;
}

function readAssignments(source: Source, key: RegExp, { syntax }: EditedFile): Assignment[] {
  const pattern =
    syntax === "xml"
      ? `<(?<key>${key.source})>`
      : String.raw`(?<![\w./-])(?<flag>--)?(?<key>${key.source})(?:["']?[ \t]{0,20}[:=]|(?<=--[\w-]{1,40}) )[ \t]*`;
  const assignments: Assignment[] = [];
  let readUpTo = 0;
  for (const { 0: head, index: start, groups } of matchAll(source.text, new RegExp(pattern))) {
    if (start < readUpTo || PACKAGING.test(source.text.slice(Math.max(0, start - 400), start))) continue;
    const valueStart = start + head.length;
    const isFlag = groups?.flag !== undefined;
    if (syntax === "hash" && !isFlag && source.leadUpTo(start).trim() === "") {
      readUpTo = source.bracketEnd(valueStart) ?? source.lineAt(start).blockEnd;
    } else {
      const stop = syntax === "xml" ? /<|$/ : isFlag ? /\s|$/ : /[,}\n]|$/;
      const inlineEnd = valueStart + source.text.slice(valueStart, valueStart + 500).search(stop);
      readUpTo = source.bracketEnd(valueStart) ?? inlineEnd;
    }
    const words = source.text.slice(valueStart, readUpTo).match(/[^\s,"'[\]{}]+/g) ?? [];
    assignments.push({ key: groups?.key ?? "", start, values: words.filter((word) => word !== "-") });
  }
  return assignments;
}
