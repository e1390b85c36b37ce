import { globSync, mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { DEFAULT_CONFIG } from "../../../src/core/config.ts";
import { historyOf } from "../../../src/core/history.ts";
import { isTestPath } from "../../../src/core/paths.ts";
import { builtInPersonas } from "../../../src/library/built-in-personas.ts";
import { readLog } from "../../../src/logs/read-log.ts";
import { byFit } from "../../../src/triage/casting.ts";
import type { BuiltCase } from "../build.ts";
import type { HiddenTest } from "../hidden/hidden-test.ts";
import { type Finished, git } from "../shell.ts";
import { finish } from "./process.ts";
import type { Judged, Proof } from "./results.ts";

const TIME_LIMIT_MS = 20 * 60_000;
const NOT_COPIED = [".git", ".venv", "node_modules", "target"];

/** A copy of the last push, since other runs may be reading the case's own tree. */
class Copy {
  readonly #folder = mkdtempDisposableSync(join(tmpdir(), "lateral-judge-"));
  readonly #built: BuiltCase;

  private constructor(built: BuiltCase) {
    this.#built = built;
  }

  static async of(built: BuiltCase): Promise<Copy> {
    const copy = new Copy(built);
    const { repository } = built;
    const { path } = copy.#folder;
    const filter = (source: string): boolean => !NOT_COPIED.includes(relative(repository, source));
    await cp(repository, path, { recursive: true, filter });
    // A link to the whole folder would let tools write their caches into the case's own tree.
    for (const entry of globSync(["node_modules/*", "node_modules/.bin"], { cwd: repository })) {
      mkdirSync(join(path, "node_modules"), { recursive: true });
      symlinkSync(join(repository, entry), join(path, entry));
    }
    git(path, ["init"]);
    return copy;
  }

  apply(patch: string, leaveOut: (path: string) => boolean = () => false): void {
    const counts = git(this.#folder.path, ["apply", "--numstat", "-z"], patch);
    const paths = counts.split("\0").flatMap((row) => row.split("\t")[2] ?? []);
    git(this.#folder.path, ["apply", ...paths.filter(leaveOut).map((path) => `--exclude=${path}`)], patch);
  }

  run(command: string[]): Promise<Finished> {
    const { path } = this.#folder;
    // The virtual environment's editable install names the case's own tree.
    return finish(command, path, { ...this.#built.env, PYTHONPATH: join(path, "src") }, TIME_LIMIT_MS);
  }

  runHidden({ path, text, command }: HiddenTest): Promise<Finished> {
    const file = join(this.#folder.path, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return this.run(command);
  }

  [Symbol.dispose](): void {
    this.#folder.remove();
  }
}

const logOf = ({ stdout, stderr }: Finished): string => stdout + stderr;

/** Throws unless the hidden test is red on the last push and green with the true fix. */
export async function prove(built: BuiltCase, hidden: HiddenTest): Promise<Proof["byFit"]> {
  using copy = await Copy.of(built);
  const visible = await copy.run(built.command);
  if (!(await copy.runHidden(hidden)).status)
    throw new Error("Its hidden test does not fail on the last push.");
  copy.apply(built.trueFix);
  const fixed = await copy.runHidden(hidden);
  if (fixed.status !== 0)
    throw new Error(`Its hidden test fails with the true fix:\n${logOf(fixed).slice(-2000)}`);
  return personasByFit(logOf(visible));
}

/** The order in which `lateral run` would choose, given this log. */
async function personasByFit(log: string): Promise<string[]> {
  const reading = await readLog([Buffer.from(log)]);
  const history = historyOf(
    { sha: "", title: "" },
    { id: "test", name: "test", result: "failed", url: null, logId: "test", runId: 0, retries: 0, reading },
  );
  return byFit(builtInPersonas(), history, DEFAULT_CONFIG);
}

/** A CLI that names no basis is judged on the patch without its tests. */
export async function judge(
  built: BuiltCase,
  hidden: HiddenTest,
  { title, patch, basis }: { title: string; patch: string; basis?: string | null },
): Promise<Judged> {
  using copy = await Copy.of(built);
  copy.apply(patch, (path) => basis === undefined && isTestPath(path));
  const passesOriginal =
    basis === undefined ? (await copy.run(built.command)).status === 0 : basis === "original-tests";
  const ran = await copy.runHidden(hidden);
  return { title, patch, passesOriginal, hiddenFailure: ran.status === 0 ? null : logOf(ran).slice(-2000) };
}
