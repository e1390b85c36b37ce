import type { FileChange } from "../../core/change.ts";
import { isTestDataPath, isTestPath } from "../../core/paths.ts";
import { isCode, isSnapshot } from "../../gate/policy/roles.ts";
import { type Fixer, lineFixer, SCRIPT_CALL, type Symptoms } from "./fixer.ts";

interface Updater {
  /** What shows a snapshot of this kind to differ. */
  sign: RegExp;
  /** The tests' usual command, for where the check's own is unknown. */
  usual: string;
  /** Variables, or a flag, that make the tests write their snapshots. */
  update: string;
}

const pytest = (sign: RegExp, update: string): Updater => ({ sign, usual: "pytest", update });

const UPDATERS: Updater[] = [
  {
    sign: /^\s*Snapshots +\d+ failed|Snapshot `.*` mismatched/m,
    usual: "npx vitest run",
    update: "UPDATE_SNAPSHOT=1",
  },
  {
    sign: /Snapshot name: `|\d snapshots? failed from|snapshot was not written/,
    usual: "npx jest",
    update: "--updateSnapshot",
  },
  {
    sign: /--test-update-snapshots|node:internal\/test_runner\/snapshot|\.assert\.(?:fileS|s)napshot\(|TestContext\.(?:fileS|s)napshot\b/,
    usual: "node --test",
    update: "--test-update-snapshots",
  },
  pytest(/--inline-snapshot=|inline-snapshot ═/, "--inline-snapshot=fix"),
  pytest(
    /\d snapshots? failed\.|\[- snapshot\]|== snapshot\b|snapshot\.assert_match|--snapshot-update/,
    "--snapshot-update",
  ),
  pytest(/FILES DIFFER:|--force-regen/, "--force-regen"),
  {
    sign: /cargo insta (?:review|test)|snapshot assertion for '/,
    usual: "cargo test",
    update: "INSTA_UPDATE=always INSTA_FORCE_PASS=1",
  },
  { sign: /\bmatchSnapshot\(|TAP_SNAPSHOT|must match snapshot/, usual: "npx tap", update: "TAP_SNAPSHOT=1" },
];

/** The place in a command after which a runner takes a flag. Go hands its tests only what follows the packages. */
const RUNNER =
  /(?<![\w-])(?:jest(?:\.js)?|vitest(?: run)?|mocha|ava|--test|go test(?: +(?!\d>)[^\s;&|<>)]+)*)(?![\w.=/-])/g;
const USUAL: Record<string, string> = {
  "go-test": "go test ./...",
  "cargo-test": "cargo test",
  pytest: "pytest",
};

const ADVICE = /\b(?:(?:re-?)?run(?:ning)?|use|pass|set|with|try)\b/i;
const NAMED_FLAG =
  /(?<![\w-])--?(?:(?:test|snapshots?|golden|force)[.-])?(?:update|regen(?:erate)?|bless|overwrite)(?:[-_]?(?:[sS]napshots?|[gG]oldens?|baselines?|expected|fixtures|all))?(?![\w=-])/;
const NAMED_VARIABLE =
  /\b(?:[A-Z_]{0,30}(?:UPDATE|REGEN|BLESS|OVERWRITE)[A-Z_]{0,30}=(?:1|true|yes|always|all)|[A-Z_]{1,30}=(?:overwrite|update|bless))\b/;
const INLINE = /InlineSnapshot\b|\bsnapshot\(/;

/** The test command with its switch for writing snapshots. `goFlag` is one that the project's Go tests declare. */
export function snapshotFixers(symptoms: Symptoms, goFlag: string | undefined): Fixer[] {
  const { log, lines, failures, check } = symptoms;
  const named = lines
    .filter((line) => ADVICE.test(line))
    .flatMap((line) => (NAMED_VARIABLE.exec(line) ?? NAMED_FLAG.exec(line))?.[0] ?? []);
  const known = UPDATERS.find(({ sign }) => sign.test(log));
  const update = known?.update ?? named[0] ?? goFlag;
  const usual = known?.usual ?? failures.map(({ id }) => USUAL[id.split(" ", 1).join()]).find(Boolean);
  const tests = check ?? usual;
  if (update === undefined || tests === undefined) return [];
  // A variable reaches pytest through whatever starts it.
  const how = check && usual === "pytest" && update.startsWith("-") ? `PYTEST_ADDOPTS=${update}` : update;
  const line = how.startsWith("-")
    ? withFlag(tests, how, symptoms.scripts)
    : `${/[;&|\n]/.test(tests) ? `export ${how};` : how} ${tests}`;
  return [{ ...lineFixer(line, symptoms), isSnapshot: isSnapshotChange }];
}

function withFlag(line: string, flag: string, scripts: Symptoms["scripts"]): string {
  const afterRunner = (text: string): string => text.replace(RUNNER, `$& ${flag}`);
  if (afterRunner(line) !== line) return afterRunner(line);
  const throughScripts = line.replace(SCRIPT_CALL, (call, manager: string, name: string) => {
    const script = scripts.get(name) ?? "";
    if (afterRunner(script) === script && !name.includes("test")) return call;
    // An argument goes to the script's very end, where Node or a later command would take it for a file.
    if (afterRunner(script) !== script && /--test\b|[;&|]/.test(script))
      return `npx -c '${afterRunner(script).replaceAll("'", "'\\''")}'`;
    return `${call}${manager === "npm" && !/ --(?: |$)/.test(call) ? " --" : ""} ${flag}`;
  });
  return throughScripts === line ? `${line} ${flag}` : throughScripts;
}

/** Dropping an obsolete snapshot fixes nothing, and a pending one is only a proposal. */
function isSnapshotChange({ path, before, after }: FileChange): boolean {
  if (after === null || /\.(?:new|pending-snap)$|\.(?:obtained|received)\./.test(path)) return false;
  return (
    isSnapshot(path) ||
    path.includes("tap-snapshots/") ||
    isTestDataPath(path) ||
    (isTestPath(path) && (INLINE.test(before ?? "") || !isCode(path)))
  );
}
