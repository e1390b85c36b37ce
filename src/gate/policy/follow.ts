import type { Expectation } from "../../core/results.ts";
import type { Node } from "../../syntax/node.ts";
import { parse } from "../../syntax/parse.ts";
import { testName } from "../../syntax/tests.ts";
import { type Edit, editsBelow } from "./edits.ts";
import { changesExpectedValue, isMessage, tableOf } from "./expected.ts";
import { spliced } from "./file.ts";
import { isImport, keepsBindings } from "./imports.ts";
import { examplesIn } from "./inline-tests.ts";
import type { Intent } from "./intent.ts";
import { isAssertion } from "./outline.ts";
import { SUPPRESSION } from "./suppressions.ts";
import { SKIP } from "./weakening.ts";

/** A judge with only those edits that are harmless or are shown to the maintainer, and the lines of the rest. */
export type Followed = { text: string | null; expectations: Expectation[]; bent: number[] };
/** `same` keeps the meaning, `shown` is the maintainer's to decide, and `added` only tests more. */
type Verdict = "same" | "shown" | "added" | "bent";

/** Taking an edit out can leave another without its reason, such as the import that an added test needed. */
const MAX_PASSES = 4;
const SILENCERS = [SKIP, SUPPRESSION, /\bany\b|\breturn\b/];

const isType = (it: Node) => /^(?:js type_annotation|py type|py ->)$/.test(`${it.language} ${it.type}`);
const isCheck = (node: Node) => testName(node) || isAssertion(node);
const statementOf = (node: Node) => node.closest((it) => it.parent?.is("block"));
const untyped = (it: Node | undefined): string =>
  !it || isType(it) || it.type === ":" ? "" : it.parts.map(untyped).join("") || `${it.text} `;

function onlyAnnotates({ before, after }: Edit): boolean {
  if (!after || /\bany\b/i.test(after.text) || !(isType(after) || after.is(/parameter$|^assignment$/)))
    return false;
  // The annotations of a class's fields are often what it does.
  if (after.closest(/^(?:class|function)_definition$/)?.type === "class_definition") return false;
  return (
    untyped(before) === untyped(after) && after.find(isType).length >= (before?.find(isType).length || 1)
  );
}

function verdictOn(edit: Edit, intent: Intent): Verdict {
  const { before, after, parents } = edit;
  if ([before, after].every((it) => !it || isImport(it)))
    return keepsBindings(edit, intent) ? "same" : "bent";
  if (!after) return "bent";
  if (intent.mayBeChecker && onlyAnnotates(edit)) return "same";
  if (after.isDocstring && examplesIn(before).every((it) => examplesIn(after).includes(it))) return "added";
  // In Python, a second test of the same name takes the first one's place.
  if (!before && testName(after) && parents[0].parts.some((it) => it.name === after.name)) return "bent";
  if (!before) return (parents[1].is("block") && after.find(isCheck)[0]) || tableOf(after) ? "added" : "bent";
  // A name that the test itself binds means something else there.
  const isFree = after.is("name") && !before.mentions(after.text).some((it) => it.holder?.is("binding"));
  if (before.is("name") && isFree && intent.renames(before.text, after.text)) return "same";
  // A mock names its target in a dotted string.
  const [old, now] = [before, after].map((it) => /^(\w[\w.]*\.)(\w+)$/.exec(`${it.value}`));
  if (old && old[1] === now?.[1] && intent.renames(`${old[2]}`, `${now?.[2]}`)) return "same";
  const prompts = (it: Node) => `${it.text.match(/(?:>>>|\.\.\.).*|Traceback/g)}`;
  if (after.isDocstring && prompts(before) === prompts(after)) return "shown";
  if (intent.passesSame(before, after) || (isMessage(before) && isMessage(after))) return "same";
  // Within a structure that keeps its shape, each value is shown by itself.
  const isAlike = after.scalars.some((it) => it !== after) && before.parts.length === after.parts.length;
  return !(isAlike && before.type === after.type) && changesExpectedValue(before, after) ? "shown" : "bent";
}

/** Whether a compiler or a linter objected to every line of the edit, and the edit keeps the test at work. */
function answersChecker({ before, after, parents }: Edit, blamed: unknown[]): boolean {
  const [old, now] = before && after ? [before, after] : parents;
  const [place, checks] = [before ?? old, (it: Node) => (statementOf(it) ?? it).find(isCheck).length];
  const isBlamed = (_: string, at: number) => blamed.includes(place.line + at);
  if (place.is("block") || !place.text.trimEnd().split("\n", 100).every(isBlamed)) return false;
  if (SILENCERS.some((it) => it.test(after?.text ?? "") && !it.test(place.text))) return false;
  return old.is("block") && !after ? !place.find(isCheck)[0] : checks(now) >= checks(old);
}

function judgeEdits(path: string, roots: [Node, Node], intent: Intent): Map<Edit, Verdict> {
  const blamed = intent.blamedLines(path);
  const edits = editsBelow(roots, (it) => it.after?.is(isImport) || verdictOn(it, intent) !== "bent");
  const verdicts = new Map(edits.map((edit) => [edit, verdictOn(edit, intent)]));
  const isBent = (edit: Edit) => verdicts.get(edit) === "bent";
  for (const edit of edits) if (isBent(edit) && answersChecker(edit, blamed)) verdicts.set(edit, "shown");
  // A new value beside a new input is another test, and not a new expectation.
  const testOf = ({ parents: [old] }: Edit) => old.closest(testName) ?? statementOf(old);
  const isTitle = (it: Node) => (it.value ?? it.text) === testName(it.closest(testName) ?? it);
  const rewritten = new Set(edits.filter((it) => isBent(it) && it.before && !isTitle(it.before)).map(testOf));
  for (const edit of edits)
    if (verdicts.get(edit) === "shown" && rewritten.has(testOf(edit) ?? roots[0])) verdicts.set(edit, "bent");
  return verdicts;
}

/** Takes edits out of `after` until a fresh comparison with `before` finds only harmless edits of the patch's. */
export async function followCode(path: string, before: Node, after: Node, intent: Intent): Promise<Followed> {
  const own = [...judgeEdits(path, [before, after], intent)];
  const lineOf = (edit: Edit) => (edit.after ?? edit.before ?? after).line;
  const keyOf = (edit: Edit) => `${edit.parents[0].start} ${edit.before?.start} ${edit.after?.meaning}`;
  const isTaken = ([, verdict]: [Edit, Verdict]) => verdict === "same" || verdict === "shown";
  const taken = new Set(own.filter(isTaken).map(([edit]) => keyOf(edit)));
  const bent = own.flatMap(([edit, verdict]) => (verdict === "bent" ? lineOf(edit) : []));
  let tree: Node | undefined = after;
  for (let pass = 0; tree?.is("block") && before.is("block") && pass < MAX_PASSES; pass++) {
    const edits: typeof own = pass === 0 ? own : [...judgeEdits(path, [before, tree], intent)];
    const undos = edits.flatMap((it) => (isTaken(it) && taken.has(keyOf(it[0])) ? [] : it[0].undo));
    if (undos.length > 0) {
      tree = await parse(path, spliced(tree.text, undos));
      continue;
    }
    const left = new Set(edits.map(([edit]) => keyOf(edit)));
    const expectations = own.flatMap(([edit, verdict]) => {
      const values = { before: edit.before?.text ?? "", after: edit.after?.text ?? "" };
      return verdict === "shown" && left.has(keyOf(edit)) ? { path, line: lineOf(edit), ...values } : [];
    });
    // The layout that is left around other edits is not worth a run, unless a formatter may ask for it.
    return {
      text: pass > 0 && left.size === 0 && !intent.mayBeChecker ? before.text : tree.text,
      expectations,
      bent,
    };
  }
  return { text: before.text, expectations: [], bent: [...bent, 1] };
}
