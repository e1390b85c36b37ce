import { type Node, perNode } from "../../syntax/node.ts";
import type { Edit } from "./edits.ts";
import { type Intent, moduleName } from "./intent.ts";

/** `name` is `*` where an import binds unknown names, or is there for its effects. */
type Binding = { name: string; original: string; module: string };

const MODULE = /["']([^"']+)["']|^from (\S+)|^(?:use|import(?: static)?) ([\w:.]+)(?:::|\.)/;
const KEYWORDS = /\b(?:import|from|require|const|let|var|use|type)\b|\* as|(?:^|\s)(?:#|\/\/).*/g;

export function isImport(node: Node): boolean {
  if (node.is(/^(?:import_(?:statement|from|decl)|use_decl)/)) return true;
  const [only, more] = node.is(/^(?:lexical|variable)_declaration$/) ? node.items : [];
  return !more && only?.field("value")?.callee === "require";
}

function bindingsOf({ text, language }: Node): Binding[] {
  const [source = "", ...found] = MODULE.exec(text) ?? [];
  const [module, list] = [found.join(""), text.replace(source, "").replace(KEYWORDS, "")];
  const inGo = list.replace(/^[_.] /, "*") || moduleName(module.replace(/[/.]v\d+$/, ""));
  const names = (language === "go" ? inGo : /[\w*]/.test(list) ? list : "*").split(",");
  const specifiers = names.map((item) => item.match(/[\w$*]+/g)).filter((words) => words !== null);
  return specifiers.map((words) => ({ name: words.at(-1) ?? "", original: words[0], module }));
}

const bindings = perNode((it) =>
  it.find(it.language === "go" ? /^import_spec$/ : isImport).flatMap(bindingsOf),
);
export const bindingsIn = (node: Node | undefined): Binding[] => (node ? bindings(node) : []);

/** Whether each name that the file uses still means what it did, or what the change under test made of it. */
export function keepsBindings(edit: Edit, { renames, moves, mayImport }: Intent): boolean {
  const [before, after] = [edit.parents[0].root, edit.parents[1].root];
  const [lost, gained] = [bindingsIn(edit.before), bindingsIn(edit.after)];
  // An import that is there for its effects must keep its place.
  if (!(edit.before && edit.after) && [...lost, ...gained].some(({ name }) => name === "*")) return false;
  const uses = (root: Node, name: string) => root.mentions(name).filter((it) => !it.closest(isImport));
  const continues = (old: Binding, now: Binding) =>
    (old.name === now.name || renames(old.name, now.name)) &&
    (old.original === now.original || renames(old.original, now.original)) &&
    (old.module === now.module || moves(now.original, old.module, now.module));
  // A runner collects the tests that a module imports.
  const isUnused = ({ name }: Binding) => !/^\*$|^[tT]est[_A-Z]|Tests?$/.test(name) && !uses(after, name)[0];
  const isNeeded = ({ name, module }: Binding) =>
    uses(after, name)[0] &&
    mayImport(module || name, uses(before, name).length > 0) &&
    !bindingsIn(before).some((old) => old.name === name) &&
    !uses(before, name).some((it) => it.parent?.name === name);
  if (!lost.every((old) => isUnused(old) || bindingsIn(after).some((it) => continues(old, it)))) return false;
  return gained.every((now) => isNeeded(now) || bindingsIn(before).some((old) => continues(old, now)));
}
