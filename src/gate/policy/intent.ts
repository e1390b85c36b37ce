import { diffArrays } from "diff";
import type { FileChange, FileDiff } from "../../core/change.ts";
import { isDocumentationPath, isTestPath } from "../../core/paths.ts";
import type { Node } from "../../syntax/node.ts";
import type { Scene } from "./analysis.ts";

/** What the change under test did to the product's names, and what its failures ask of a test file. */
export type Intent = ReturnType<typeof intentOf>;

const DECLARATIONS = [
  /\b(?:def|function|func|fn|class|const|let|var|type|struct|enum|interface|trait|mod|record)\b(?: \([^()]{0,80}\))?[ *]+([\w$]+)/g,
  // Methods, fields, keys and constants, and then Python's parameters, which callers may name.
  /^\s{0,40}(?!return|raise|throw|new|if|else)(?:[\w<>[\].]{1,60} ){0,5}(?:self\.|this\.)?(\w+)(?= ?[:=](?![:=])|\(.{0,200}\{$| +[\w*[\].]+$)/gm,
  /(?<=\bdef \w{1,80}\((?:[^()\n]{0,200}, )?)(\w+)/g,
];
const SIGNATURE =
  /\b(\w{1,80})(?: = )?\((?:&?(?:mut )?self,? ?)?([^()]{0,600})\)(?=:$| ->| =>|[^;\n]{0,99}\{$)/gm;
const SUFFIX = /(?:\/index|\/__init__|\/mod)?\.(?:[cm]?[jt]sx?|py|rs|java|rb|php)$|\/[\w-]+\.go$/;
const UNDEFINED = /not defined|undefined(?::| name)|cannot find|unresolved|undeclared/i;

/** The name by which a file, or a module's path, is imported. */
export const moduleName = (path: string): string => /[^/.:]*$/.exec(path.replace(SUFFIX, ""))?.[0] ?? "";

function readCode(code: string) {
  const names = new Set(DECLARATIONS.flatMap((shape) => [...code.matchAll(shape)].map(([, name]) => name)));
  const lists = new Map([...code.matchAll(SIGNATURE)].map(([, name, list]) => [name, list]));
  return { names, lists, tokens: code.match(/[\w$]+|\S/g) ?? [] };
}

function readHunks({ path, status, hunks }: FileDiff) {
  const without = (other: RegExp) => readCode((hunks ?? "").slice(0, 200_000).replace(other, ""));
  const [old, now] = [without(/^[+@].*\r?\n?|^.|\r/gm), without(/^[-@].*\r?\n?|^.|\r/gm)];
  const lost = (name: string) => old.names.has(name) && !now.names.has(name);
  const gained = (name: string) => now.names.has(name) && !old.names.has(name);
  const runs = diffArrays(old.tokens, now.tokens, { maxEditLength: 500 }) ?? [];
  const renames = runs.map(
    (it, at) => it.removed && `${it.value.find(lost)} ${runs[at + 1]?.value.find(gained)}`,
  );
  return { module: moduleName(path), status, old: old.lists, now: now.lists, lost, gained, renames };
}

/** Whether two calls pass the same values, to the parameters as they were and as they are. */
function passesSame(before: Node, after: Node, lists: (string | undefined)[]): boolean {
  const [old = [], now = []] = lists.map((list) => list?.match(/(?:[^,<[]|<.*?>|\[.*?\])+/g) ?? []);
  const nameOf = (parameter = "") => (after.language === "java" ? /\w+$/ : /\w+/).exec(parameter)?.[0];
  const given = (list: string[]) => (it: Node, at: number) =>
    it.is("pair") ? ([it.name, it.items[1]] as const) : ([nameOf(list[at]) ?? `${at}`, it] as const);
  const [had, has] = [new Map(before.args.map(given(old))), new Map(after.args.map(given(now)))];
  const find = (list: string[], key: unknown) => list.find((it) => nameOf(it) === key);
  // Only a parameter that is new and has no default may get a value that the test did not give.
  const isRequired = (key: unknown) => !find(old, key) && /^[^=?]+$/.test(find(now, key) ?? "");
  const isKept = [...has].every(([key, it]) => had.get(key)?.meaning === it?.meaning || isRequired(key));
  return isKept && [...had.keys()].every((key) => has.has(key) || (find(old, key) && !find(now, key)));
}

export function intentOf({ diff, failures }: Scene, paths: string[], patch: FileChange[]) {
  const files = diff.filter(({ path }) => !isTestPath(path) && !isDocumentationPath(path)).map(readHunks);
  const [renames, modules] = [new Set(files.flatMap((it) => it.renames)), new Set(paths.map(moduleName))];
  const checks = failures.filter(
    (it) => !it.test && !/AssertionError|assertion.{0,80}failed/i.test(it.message),
  );
  const movesFile = (from: string, to: string) =>
    files.some(({ status }) => /removed|renamed/.test(status)) &&
    files.some(({ status, module }) => /added|renamed/.test(status) && module === to) &&
    (from === to || !modules.has(from));
  return {
    mayBeChecker: failures.length === 0 || checks.length > 0,
    blamedLines: (path: string) =>
      checks.flatMap(({ location: at }) => (`/${path}`.endsWith(`/${at?.path}`) && at?.line) || []),
    /** A name that is in use already may be a built-in, which an import would replace. */
    mayImport: (module: string, isInUse: boolean) =>
      !patch.some(({ path, before }) => before === null && moduleName(path) === moduleName(module)) &&
      (!isInUse || failures.length === 0 || failures.some(({ message }) => UNDEFINED.test(message))),
    renames: (before: string, after: string) => renames.has(`${before} ${after}`) || movesFile(before, after),
    moves: (name: string, from: string, to: string) =>
      movesFile(moduleName(from), moduleName(to)) ||
      files.some(
        (it) => it.module === moduleName(to) && it.gained(name) && files.some(({ lost }) => lost(name)),
      ),
    passesSame(before: Node, after: Node) {
      const called = before.callee === after.callee ? /\w*$/.exec(after.callee.replace(/^new/, ""))?.[0] : "";
      const name =
        (/^[A-Z]/.test(`${called}`) && { py: "__init__", js: "constructor" }[after.language]) || called;
      const lists = files.map(({ old, now }) => [old.get(name), now.get(name)]);
      const changed = lists.find(([old, now]) => old !== now && old !== undefined && now !== undefined);
      return !!changed && !after.find("function")[0] && passesSame(before, after, changed);
    },
  };
}
