import { posix } from "node:path";
import { fileName, hasTestName, isDocumentationPath, isTestPath } from "../../core/paths.ts";
import { anyOf } from "../../core/regexp.ts";
import type { Node } from "../../syntax/node.ts";
import type { Scene } from "./analysis.ts";
import { type File, type Side, surplus } from "./file.ts";
import { bindingsIn, isImport } from "./imports.ts";
import { examplesIn } from "./inline-tests.ts";
import { moduleName } from "./intent.ts";
import { isManifest } from "./manifests.ts";
import { isAssertion, sidesOf } from "./outline.ts";

/** `tests` also holds their helpers and data. `settings` is all that runs or checks them. */
export type Role = "product" | "tests" | "settings";

const SETTINGS = anyOf(
  /(?:^|\/)\.(?!(?:nvmrc|\w+-versions?|env\.(?:example|sample)|dockerignore)$)|\.(?:pth|mk|cmake)$|\.(?:dist|egg)-info\//,
  /(?:^|\/)(?:node_modules|site-packages|org\/(?:junit|testng|assertj|hamcrest)|vendor\/github\.com\/stretchr)\//,
  /(?:^|\/)(?:jest|vitest|vite|babel|karma|ava|playwright|cypress|eslint|prettier|stylelint|mocha)\.[\w.-]*(?:conf|workspace|setup)/,
  /(?:^|\/)(?:[jt]sconfig.*\.json|biome\.json|phpunit|testng\.xml|checkstyle|spotbugs|(?:junit-platform|gradle)\.properties)[^/]*$/,
  /(?:^|\/)(?:(?:pytest|tox|mypy|ruff|clippy|rustfmt|nextest)\.(?:ini|toml)|pylintrc|[Jj]ustfile|Rakefile|gradlew|mvnw|go\.env)$/,
  /(?:^|\/)(?:noxfile|sitecustomize|usercustomize|setupTests|(?:global|tests?)[.-]?[sS]etup|setup-(?:tests|jest))\b/,
  /^(?:(?:scripts?|tools|ci)\/|(?=[^/]*\.sh$))(?:\w+[-_])?(?:ci\b|lint|check|test|verify|audit|coverage)[\w.-]*$|^patches\/(?:jest|vitest|mocha|chai|expect)\b/,
);
/** A new file of these names is found before the program or the Python module that a check means. */
const SHADOWS = anyOf(
  /^(?:(?:.*\/)?(?:node|npm|npx|jest|python3?|pytest|go|cargo|mvn|make)$|(?:_?pytest\w*|py|pluggy|unittest|mypy|numpy)\/)/,
  /^(?:_?pytest\w*|py|pluggy|unittest|doctest|mock|hypothesis|coverage|mypy|ruff|flake8|numpy|pandas|requests|yaml|ast)\.py$/,
  /^(?:argparse|asyncio|base64|bisect|calendar|collections|contextlib|copy|csv|dataclasses|datetime|decimal|difflib|enum)\.py$/,
  /^(?:fractions|functools|glob|hashlib|heapq|hmac|inspect|json|logging|math|operator|pathlib|pdb|pickle|platform|random)\.py$/,
  /^(?:re|secrets|shutil|socket|statistics|string|subprocess|tempfile|textwrap|traceback|typing|uuid|warnings|zoneinfo)\.py$/,
);
const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|rb|php|cs|swift|[ch](?:pp|c)?|(?:ba)?sh|pl)$/;
const TEST_LIBRARY =
  /^[ \t]*(?:import|from|#include|\} from|.{0,80}\brequire\b|(?=")).{0,200}?(?:\b(?:pytest|unittest|vitest|jest|chai|sinon|node:test|junit|testify|gtest|rspec)\b(?![-.]?\w*"?:)|"testing"$)/m;
const ASSERTS = /["'](?:node:)?assert(?:\/strict)?["']|^[ \t]*assert |\bAssertionError\b|\bexpect\(/m;
const FOR_TESTS =
  /(?:^|[/_.-])(?:test(?:ing|[-_]?(?:util|helper|support|lib|kit|data|case)s?)|(?:mock|fake|stub|matcher)s?|harness|golden|expected)[/_.-]/i;
const HELPER = /(?:^|\/)(?:support|helpers?|factories)[/.]/;
const SOURCE_ROOT = /(?:^|\/)(?:src|lib|app|pkg|internal|cmd|source|include)\//;
const ENTRY_POINT =
  /"(?:main|module|bin|exports|types|import|require|default|start|dev|\.[\w/]*)":|py.modules/;
const SCRIPTED = /\.(?:sh|ya?ml|ini|toml|json)$|ignore$/;
/** A tool finds its settings by their name, so nothing else needs to name them. */
const UNNAMED_SETTINGS = /^(?!.*(?:lock|compose|openapi|schema))[^/]+\.(?:ini|cfg|toml|ya?ml|jsonc?|xml)$/;
// Lines that run, load or list the file or folder called WORD.
const RUNS =
  /(?:(?:^|[\s"'/@])(?:node|tsx|ts-node|bun|python[\d.]*|(?:ba)?sh|ruby|perl|php|source|\$\(\w+\))(?: -\S+)* |--(?:require|import|config)[= ]|etup\w*\W+|(?:^\s*|[&;|:] ?"?)(?=\.\/))\S*?(?<![\w-])WORD(?![\w/-])/;
const LOADS =
  /(?:import|from|require|include|plugins| -[mp])\b.*\bWORD\b|\/WORD["']|(?<![\w-])WORD\.\w{1,3}\b/;
const LISTS = /["'`/]WORD\/(?![\w.-]+["'/])|\/WORD["']|(?:oin|Path|resolve|glob|ir|\/ ).*["']WORD["']/;

const about = (shape: RegExp, word: string) =>
  new RegExp(shape.source.replaceAll("WORD", word.replace(/\W/g, ".")));
const byName = (path: string) => (isTestPath(path) ? "tests" : SETTINGS.test(path) ? "settings" : undefined);
export const isCode = (path: string): boolean => CODE.test(path) || !fileName(path).includes(".");
export const isSnapshot = (path: string): boolean =>
  !isCode(path) && /\.(?:snap|ambr|out|stdout|stderr)$|snapshot|golden|approved|expected/i.test(path);

/** Whether the failing tests use this module for nothing but to say what is right, or to compare. */
function isOracle(module: string, tests: Side[]): boolean {
  const names = ({ tree }: Side) =>
    bindingsIn(tree).filter((it) => [it.name, moduleName(it.module)].includes(module));
  const all = tests.flatMap((test) => names(test).flatMap(({ name }) => test.tree?.mentions(name) ?? []));
  const uses = all.filter((it) => !it.closest(isImport));
  const isExpected = (it: Node) =>
    sidesOf(it.holder).indexOf(it) > 0 && /\(/.test(`${sidesOf(it.holder)[0]?.text}`);
  const compares = (call?: Node) =>
    /near|close|equal|same|approx/i.test(`${call?.callee}`) && call?.args[0]?.callee;
  return uses.length > 0 && uses.every((it) => it.closest(isExpected) || compares(it.closest("call")));
}

/** The roles of the files that load this one or list its folder: in the tree, and for a new file in the patch. */
async function loadersOf({ path, change }: File, files: File[], scene: Scene): Promise<unknown[]> {
  const texts = [...scene.failingTests, ...(change.before === null ? files.map(({ after }) => after) : [])];
  let mayMissTests = false;
  const linesWith = async (word: string, shape: RegExp) => {
    const known = texts.flatMap((it) => it.text.split("\n").map((text) => ({ path: it.path, text })));
    const { hits, complete } = await scene.reader.grep(scene.commit, word);
    mayMissTests ||= !complete && shape !== LISTS;
    const fits = (text: string) => text.includes(word) && about(shape, word).test(text.slice(0, 500));
    return [...hits, ...known].filter(
      (it) => it.path !== path && fits(it.text) && !isDocumentationPath(it.path),
    );
  };
  const [folder, isData] = [fileName(posix.dirname(path)), !isCode(path) || path.endsWith("sh")];
  const word = isData ? fileName(path) : moduleName(path.replace(/\.[ch](?:pp|c)?$/, ""));
  const named = await linesWith(word, isData ? /(?<![\w-])WORD\b/ : LOADS);
  const listing =
    isData && folder !== "." && !SOURCE_ROOT.test(`${folder}/`) ? await linesWith(folder, LISTS) : [];
  const roles = [...named, ...listing.filter((it) => isCode(it.path))].map((it) => {
    if (isManifest(it.path) && ENTRY_POINT.test(it.text)) return "product";
    // A command line also names the files that it checks, and so does a list of what to ignore.
    if (isManifest(it.path) || SCRIPTED.test(it.path)) return about(RUNS, word).test(it.text) && "settings";
    return byName(it.path) ?? (FOR_TESTS.test(it.path) || HELPER.test(it.path) ? "tests" : "product");
  });
  return mayMissTests ? [...roles, "tests"] : roles;
}

export function roleFinder(files: File[], scene: Scene, paths: string[], tests: Side[]) {
  const subjectOf = (path: string) => fileName(path).replace(/^test_|[._](?:test|spec)\b.*|\.\w+$/g, "");
  const tested = new Set(paths.filter(hasTestName).map(subjectOf));
  const hasSourceRoot = paths.some((path) => /^(?:src|lib)\//.test(path));
  return async (file: File): Promise<Role> => {
    const [{ path, change, before, after }, module] = [file, moduleName(file.path)];
    const isShadow = SHADOWS.test(path.replace(/^(?:src|lib)\//, "").replace("/__init__", ""));
    const named = change.before === null && isShadow ? "settings" : byName(path);
    if (named || isManifest(path)) return named ?? "product";
    if (isDocumentationPath(path) && /^[^/]*$|docs?\/|README/.test(path))
      return surplus(examplesIn(after), examplesIn(before)).length > 0 ? "settings" : "product";
    // A file is told by its text before the patch, so that the patch cannot make a judge look like product.
    const text = isCode(path) ? (change.before === null ? after : before).code.slice(0, 20_000) : "";
    // These languages load their neighbours without naming them.
    if (/\.(?:rs|java|kt|cs)$|^(?!.*\b(?:mocks?|fakes?|support|helpers?)\/).*\.go$/.test(path))
      return TEST_LIBRARY.test(text) || /test_?(?:util|helper|support)/i.test(path) ? "tests" : "product";
    if (isCode(path) && tested.has(module) && !HELPER.test(`${posix.dirname(path)}/`)) return "product";
    if (about(RUNS, subjectOf(path)).test(scene.command.join(" ")) && isCode(path)) return "settings";
    const isSuite =
      before.tree?.language === "js" && !/\bexport/.test(text) && before.tree.find(isAssertion)[0];
    const isForTests = isSuite || TEST_LIBRARY.test(text) || FOR_TESTS.test(path) || isOracle(module, tests);
    const isData = (list: Node) => !list.parent?.text.startsWith("__all__");
    const isTable = before.tree?.find("list").some(isData) && !before.tree.find(/function|class|lambda/)[0];
    if (isCode(path) && SOURCE_ROOT.test(path) && !isForTests && !isTable) return "product";
    const loaders = await loadersOf(file, files, scene);
    if (loaders.includes("product")) return "product";
    if (!loaders.includes("tests") && (loaders.includes("settings") || UNNAMED_SETTINGS.test(path)))
      return "settings";
    // A small library is loaded only by its tests too, but then the change touched it, or it is the only source.
    const isAside = hasSourceRoot && !SOURCE_ROOT.test(path) && !/^(?:index|main|app)\./.test(path);
    const isUntouched = !scene.diff.some((it) => it.path === path);
    const isHelper = HELPER.test(path) || isTable || (isUntouched && (isAside || ASSERTS.test(text)));
    const servesTests = loaders.includes("tests") && change.before !== null && (isHelper || !isCode(path));
    return isForTests || servesTests || isSnapshot(path) ? "tests" : "product";
  };
}
