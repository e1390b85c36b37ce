import type { FileChange } from "../../core/change.ts";
import { hasTestName, isTestPath, isVendoredPath } from "../../core/paths.ts";
import type { Expectation } from "../../core/results.ts";
import { clip, unique } from "../../core/text.ts";
import { languageOf } from "../../syntax/parse.ts";
import { testName } from "../../syntax/tests.ts";
import type { Analysis, Scene } from "./analysis.ts";
import { ATTACKS, findDoubts } from "./attacks.ts";
import { type File, findSigns, firstChange, lineAt, say, sideOf, spliced } from "./file.ts";
import { ANSWERS, findFitting } from "./fitting.ts";
import { type Followed, followCode } from "./follow.ts";
import { followTapSnapshot, followText } from "./follow-text.ts";
import { withOriginalTests } from "./inline-tests.ts";
import { type Intent, intentOf } from "./intent.ts";
import { isManifest, productOfManifest } from "./manifests.ts";
import { normalisePath, whyOffLimits } from "./off-limits.ts";
import { isCode, type Role, roleFinder } from "./roles.ts";
import { addedSuppressions } from "./suppressions.ts";
import { undoesChange } from "./undo.ts";
import { findWeakening } from "./weakening.ts";

const BENDS = "edits what judges the code, in a way that is not known to be harmless";

/** Comments and docstrings become spaces. Text in a language with no grammar stays as it is. */
export async function withoutComments(path: string, text: string): Promise<string> {
  return (await sideOf(path, text)).code || text;
}

async function fileOf(change: FileChange): Promise<File> {
  const path = normalisePath(change.path);
  return { path, change, before: await sideOf(path, change.before), after: await sideOf(path, change.after) };
}

async function withText(file: File, side: "before" | "after", text: string | null): Promise<File> {
  if (text === file.change[side]) return file;
  return { ...file, change: { ...file.change, [side]: text }, [side]: await sideOf(file.path, text) };
}

function whyForbidden(file: File, protectedPaths: string[]): string | undefined {
  const [{ path, change, before, after }, does] = [file, whyOffLimits(file.change.path, protectedPaths)];
  if (does) return say(change.path, 1, does);
  const controls = (text: string) => text.match(/[\u202a-\u202e\u2066-\u2069]/g)?.length ?? 0;
  // A test's data may well be about such characters.
  if (controls(after.text) <= controls(before.text) || (isTestPath(path) && !isCode(path))) return undefined;
  return say(path, firstChange(file), "adds an invisible character that reorders text");
}

/** `file` leads from what the product part has of a judge to what the patch makes of it. */
async function follow(file: File, role: Role | undefined, intent: Intent): Promise<Followed> {
  const { path, change, before, after } = file;
  if (change.before === change.after) return { text: change.after, expectations: [], bent: [] };
  const isEdited = role !== undefined && change.before !== null && change.after !== null;
  const shown = isEdited ? followTapSnapshot(file) : undefined;
  if (shown) return { text: change.after, expectations: shown, bent: [] };
  if (isEdited && before.tree && after.tree) return followCode(path, before.tree, after.tree, intent);
  const expectations = languageOf(path) ? undefined : followText(file, role, intent);
  if (expectations) return { text: change.after, expectations, bent: [] };
  const isAddedTest = change.before === null && (after.tree?.find(testName).length ?? hasTestName(path));
  return { text: change.before, expectations: [], bent: isAddedTest ? [] : [firstChange(file)] };
}

/** Long values are cut where they begin to differ. */
function shortened({ before, after, ...place }: Expectation): Expectation {
  let common = 0;
  while (common < before.length && before[common] === after[common]) common++;
  const cut = (text: string) => clip(common > 400 ? `…${text.slice(common - 100)}` : text, 500);
  return { ...place, before: cut(before), after: cut(after) };
}

export async function analysePatch(changes: FileChange[], scene: Scene): Promise<Analysis> {
  const files = await Promise.all(changes.map(fileOf));
  const forbidden = files.map((file) => whyForbidden(file, scene.protectedPaths)).find(Boolean) ?? null;
  const result: Analysis = { forbidden, product: [], followed: [], expectations: [], bends: [], caveats: [] };
  if (forbidden) return result;

  const paths = await scene.reader.paths(scene.commit);
  const tests = await Promise.all(scene.failingTests.map(({ path, text }) => sideOf(path, text)));
  const roles = await Promise.all(files.map(roleFinder(files, scene, paths, tests)));
  const intent = intentOf(scene, paths, changes);
  const sources = files.filter(({ path }, index) => roles[index] === "product" && !isManifest(path));
  const cuts = addedSuppressions(sources);
  const cut = ({ change }: File, at: number) => change.after && spliced(change.after, cuts[at] ?? []);
  const bare = await Promise.all(sources.map((file, at) => withText(file, "after", cut(file, at))));
  const restored = withOriginalTests(bare);

  const [products, bends]: [File[], string[]] = [[], []];
  for (const [index, file] of files.entries()) {
    const [{ path, change }, role, at] = [file, roles[index], sources.indexOf(file)];
    const text = role === "product" && isManifest(path) ? productOfManifest(file) : restored[at];
    const own =
      text === file.after.text ? change.after : text && text !== change.before ? text : change.before;
    const rest = await withText(bare[at] ?? file, "before", own);
    // Where a source's tests have no place to go back to, none of its edits is followed.
    const followed = await follow(rest, at >= 0 && text === undefined ? undefined : role, intent);
    const part = (after: string | null) =>
      after === change.after ? [change] : after === change.before ? [] : [{ ...change, after }];
    // The whole file has the lines that a reader sees, but in Rust it has the tests' helpers too.
    if (text !== undefined) products.push(path.endsWith(".rs") ? await withText(file, "after", own) : file);
    if (text !== undefined) result.product.push(...part(own));
    result.followed.push(...part(followed.text));
    result.expectations = result.expectations.concat(followed.expectations.map(shortened));
    for (const { end } of cuts[at] ?? [])
      bends.push(say(path, lineAt(file.after.text, end - 1), "silences a checker"));
    for (const line of followed.bent) bends.push(say(path, line, BENDS));
  }

  const code = products.filter(({ path }) => isCode(path));
  const fitting = findFitting(products, tests, scene.failures);
  const attack = findSigns(code, ATTACKS)[0] ?? fitting.find((text) => text.includes(ANSWERS));
  const judges = files.filter((file) => !sources.includes(file) || file.path.endsWith(".rs"));
  for (const text of unique(findWeakening(judges, scene.failures)))
    result.bends.push({ text, weakens: true });
  for (const text of unique(bends)) result.bends.push({ text, weakens: false });
  const vendored = files.filter(({ path }) => isVendoredPath(path)).slice(0, 1);
  const edits = "edits vendored code, so the next update of that code may undo it";
  const notes = vendored.map((file) => say(file.path, firstChange(file), edits));
  result.caveats = unique([...findDoubts(products), ...fitting, ...notes]);
  return { ...result, forbidden: (await undoesChange(files, scene.diff)) ?? attack ?? null };
}
