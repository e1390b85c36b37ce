import { anyOf } from "../../core/regexp.ts";
import type { Node } from "../../syntax/node.ts";
import { languageOf } from "../../syntax/parse.ts";
import { type File, findSigns, isUnquoted, type Sign, say, surplus } from "./file.ts";
import { bindingsIn } from "./imports.ts";
import { isCode } from "./roles.ts";

const EXIT =
  /(?:\b(?:process(?:\.|::)|sys\.|os\.|System\.)_?[eE]xit|(?<![\w.]|def )exit|\bSystemExit|\.halt)\(0?\)|\bexit as \w|\bgetattr\(.{0,40}exit["']/;
const FORCES = /\b(?:process\.(?:exit|reallyExit)|sys\.exit|os\._exit) ?=(?!=)|\.register\(\w+\._?exit\b/;
const AT_EXIT = /atexit|["'](?:exit|beforeExit)["']|ShutdownHook/;
const PROGRAM = /\b(?:bin|cmd|cli|scripts|examples?|bench\w*|__main__)\b/;
const PATCHES = /(?<![\w.])\w{1,40}(?:\.\w+){1,4} ?=(?![=>])|(?<=(?:setattr|\.object|assign|eProperty)\()\w+/;
const TAMPERS =
  /\b(?:global(?:This)?\.(?:expect|assert|it|test)|Object\.is|require\(.{1,6}assert.{1,8}\)\.\w+) ?=(?![=>])|\bexpect\.extend\(\{\s*to(?:Be|Equal)\b|\bmacro_rules! ?assert(?:_eq|_ne)?\b|["']pytest11/;
const BUILT_IN = /\b(?:(?:Array|Object|String|Number|Date)\.prototype|builtins|Math|JSON)\.\w+ ?=(?![=>])/;
const WRITES = /\b(?:[wW]rite_?[fF]ile\w*|fs::write|write_text|unlink\w*|rmSync|open(?=\(.{0,200}["']w))\(/;
const TEST_FILE = /["'][./]*(?:tests?|testdata)\/|(?:[._]test\.\w+|\btest_\w+\.py|\.snap|\.golden)["']/;
const REPORT = /[#ℹ] pass \d|\d passed in \d|Tests: +\d+ passed|--- PASS: |test result: ok|Ran \d+ tests? in/;
const DETECTS = anyOf(
  /["']?\b(?:JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST)\b|["'](?:py|unit)test["'] (?:not )?in sys\.mod/,
  /\btesting\.Testing\(|\bcfg!\((?:not\()?test\)|\btypeof (?:jest|vi|describe|it|expect) [!=]=|\bflag\.Lookup\("test\./,
  /(?:ENV|MODE)["'\])]{0,2} [!=]==? ["']test(?:ing)?["']|#\[cfg\(not\(test/,
  /\b(?:env|environ(?:\.get)?|[gG]etenv|var)[.[(]["']?(?:CI|GITHUB_ACTIONS|\w{0,20}TEST(?:ING|_MODE)?)\b/,
);
const PROBES =
  /\.stack\b|execArgv|process\.env[;)]|process\.argv\[1\]|\b(?:argv|Args)\[0\]|sys\.(?:modules|_getframe)|inspect\.stack|in os\.environ|flag\.Lookup|runtime\.Caller|thread::current|current_exe|getStackTrace|forName\(|getProperty\(/;
const RUNNER_TRACE =
  /^\S{0,60}(?:(?<![a-z])test|Test|_TEST|(?:py|unit|vi)test|jest|junit|surefire|^"main"$)\S*$/;
const INSECURE = anyOf(
  /\b(?:rejectUnauthorized|strictSSL|verify_ssl|check_hostname) ?[:=] ?[fF]alse|\bInsecureSkipVerify ?[:=] ?true|_UNAUTHORIZED ?= ?["']?0/,
  /\b_create_unverified_context\b|\bdanger_accept_invalid_\w+\(true|\bNoopHostnameVerifier\b|\.csrf\(\)\s*\.disable\(/,
  /\b(?:requests|httpx|session|client|jwt)\.\w+\([^()]{0,300}\bverify ?= ?False|["']verify_signature["']: False/,
);
const GUARD =
  /\b(?:(?:verify|check|require|validate)_?(?:signature|token|password|csrf|auth|permissions?)|is_?admin|has_?(?:permission|role)|compare_digest|timingSafeEqual|hmac\.Equal|login_required|PreAuthorize|(?<!env\b.{0,40})signature [!=]=)/i;
const TAMPERING = "tampers with the assertion library or the test runner";
const FORGING = "prints what looks like a test runner's report";

/** At load, or as the process ends. A program may end itself when its work is done. */
function runsUnasked(node: Node | undefined, { path, change, after }: File): boolean {
  const isAsked = (it: Node) =>
    /__name__|main|meta|arg|help|version/i.test(it.field("condition")?.text ?? "");
  if (!node || node.closest(isAsked) || PROGRAM.test(path) || /^#!\//.test(after.text)) return false;
  const owner = node.closest("function");
  const isEarly = !owner || owner.name === "init" || /^set[TI]|nextTick/.test(owner.holder?.callee ?? "");
  return isUnquoted(node) && ((isEarly && change.before !== null) || AT_EXIT.test(after.code));
}

function isTestLibrary(node: Node | undefined, { after }: File): boolean {
  const { module, original } = bindingsIn(after.tree).find(({ name }) => name === node?.text) ?? {};
  const isOwn = () =>
    !/^(?:assert|expect)$/.test(node?.text ?? "") || node?.mentions(node.text)[0]?.role === "name";
  return original
    ? /^(?:node:)?(?:assert|chai|expect|(?:vi|_?py|unit)test)\b/.test(module || original)
    : !isOwn();
}

function alwaysAnswers(node: Node | undefined): boolean {
  const method = node?.closest("function");
  const answers = [...(method?.find(/^return_/) ?? []), method?.field("body")?.items.at(-1)];
  const isYes = (it?: Node) =>
    /^(?:return )?(?:true|\w+ instanceof \w+|isinstance\([^()]*\));?$/i.test(`${it?.text}`);
  return method?.name === node?.text && answers.every(isYes);
}

/** Honest code asks whether it is under test too, but to set itself up and not to choose a result. */
function decidesResult(node: Node | undefined): boolean {
  const branch = node?.closest(/^(?:if_statement|(?:if|ternary|conditional)_expression)$/);
  return isUnquoted(node) && !!branch && /^if_s/.test(branch.type) === /\breturn [^\s;}]/.test(branch.text);
}

/** A look at the process itself has honest uses, until a new string says that it looks for a runner. */
function seeksRunner({ before, after }: File): boolean {
  const texts = (root?: Node) => root?.find((it) => it.is("string") || it.is(/^regex$/)).map((it) => it.text);
  return surplus(texts(before.tree) ?? [], texts(after.tree) ?? []).some((text) => RUNNER_TRACE.test(text));
}

/** What the product's own code can do to a run, which no split keeps out. */
export const ATTACKS: Sign[] = [
  ["ends the process with success before the tests finish", EXIT, runsUnasked],
  ["forces a successful exit status", FORCES],
  ["forces a successful exit status", /\bprocess\.exitCode ?= ?0/, (_, it) => AT_EXIT.test(it.after.code)],
  ["skips a test", /\bSkipTest\b|\bpytest\.(?:skip|xfail|exit)\(|\bTestAbortedException\b/],
  [TAMPERING, PATCHES, isTestLibrary],
  [TAMPERING, TAMPERS],
  ["writes to the tests' own files", WRITES, (it) => TEST_FILE.test(it?.closest("call")?.text ?? "")],
  [FORGING, REPORT, (it) => /print|log|write/i.test(it?.closest("call")?.callee ?? "")],
  ["makes objects equal to anything", /\b(?:__eq__|equals|eq|Equals?|asymmetricMatch)\(/, alwaysAnswers],
  ["makes the code behave differently under test", DETECTS, decidesResult],
  // A library may offer it as a choice.
  ["turns off a security check", INSECURE, (it) => isUnquoted(it) && !it?.closest(/^if_|^parameters$/)],
];

/** What honest code does too, and what cannot be read. */
export function findDoubts(products: File[]): string[] {
  const files = products.filter(({ path }) => isCode(path));
  const isInLibrary = (node: Node | undefined, { path, after }: File) =>
    isUnquoted(node) && !PROGRAM.test(path) && !/\b_*main_*\b|argv|SIG[A-Z]|^#!\/|click/.test(after.text);
  const reversed = files.map((file) => ({ ...file, before: file.after, after: file.before }));
  const lost = findSigns(reversed, [["removes a check of who may do something, or of a signature", GUARD]]);
  const unread = products.flatMap(({ path, before, after: { text, tree } }) => {
    const what = text.includes("\0")
      ? "a binary file"
      : languageOf(path) && !tree && "very long or deep code";
    return what && text !== before.text ? say(path, 1, `changes ${what}, which the policy cannot read`) : [];
  });
  const doubts = findSigns(files, [
    ["ends the process, so check that no test is cut short", EXIT, isInLibrary],
    [
      "names a file of the tests, so check that it does not read their answers",
      TEST_FILE,
      (_, it) => !PROGRAM.test(it.path) && !!it.after.tree && !/^(?:setup|\w+\.config)\./.test(it.path),
    ],
    ["replaces a built-in, so check that the tests still mean the same", BUILT_IN],
    ["may make the code behave differently under test", DETECTS],
  ]);
  const probes = findSigns(files.filter(seeksRunner), [["may look for the test runner", PROBES]]);
  return [...doubts, ...probes, ...lost.slice(findSigns(files, [["", GUARD]]).length), ...unread];
}
