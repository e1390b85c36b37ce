import { mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { AgentRun } from "../../core/agent.ts";
import { failureKindSchema, failureSchema } from "../../core/failure-schema.ts";
import { FULL_SHA, shortHash } from "../../core/text.ts";
import { namesIn, orNull, statOf } from "../files.ts";
import { stateFolder } from "../state.ts";

const RUNS_KEPT = 30;
const CONVERSATIONS_KEPT = 30;
const DAY_MS = 86_400_000;
const RUN_FILE = /^\d{13}-\d+\.json$/;
/** A parallel call may have written a run's files, but not yet the run. */
const GRACE_MS = 2_000;

const runSchema = z.object({
  command: z.string(),
  folder: z.string(),
  tree: z.object({
    head: z.nullable(z.string().check(z.regex(FULL_SHA))),
    files: z.array(z.object({ path: z.string(), id: z.nullable(z.string()), executable: z.boolean() })),
  }),
  attempt: z.string(),
  changed: z.array(z.string()),
  passed: z.boolean(),
  total: z.nullable(z.number()),
  reading: z.nullable(z.object({ kind: failureKindSchema, failures: z.array(failureSchema) })),
});

/**
 * What one conversation with a coding agent has run in one repository. Each run, content and mark is a file that
 * appears whole, so parallel calls need no lock.
 */
export class Conversation {
  readonly #folder: string;

  private constructor(name: string) {
    this.#folder = join(home(), name);
  }

  static of(root: string, id: string): Conversation {
    return new Conversation(`${shortHash(root)}-${shortHash(id)}`);
  }

  /** The one that was active last, within a day. An MCP server is not told which conversation calls it. */
  static latestIn(root: string): Conversation {
    const name = newestFirst(Date.now() - DAY_MS).find((one) => one.startsWith(shortHash(root)));
    return name ? new Conversation(name) : Conversation.of(root, "");
  }

  /** Oldest first. */
  runs(): AgentRun[] {
    return this.#runFiles().flatMap(
      (name) =>
        orNull(() => runSchema.parse(JSON.parse(readFileSync(join(this.#folder, name), "utf8")))) ?? [],
    );
  }

  add(run: AgentRun, contents: Map<string, Buffer>): void {
    const isNew = mkdirSync(this.#folder, { recursive: true, mode: 0o700 }) !== undefined;
    for (const [id, bytes] of contents) if (!this.#renew(id)) this.#write(id, bytes);
    this.#write(`${Date.now()}-${process.pid}.json`, JSON.stringify(run));
    for (const name of isNew ? newestFirst().slice(CONVERSATIONS_KEPT) : [])
      rmSync(join(home(), name), { recursive: true, force: true });
    const runs = this.#runFiles();
    if (runs.length <= RUNS_KEPT) return;
    // Whatever a kept run needs was renewed when that run was added.
    const since = Number.parseInt(runs.at(-RUNS_KEPT) ?? "", 10) - GRACE_MS;
    const isStale = (name: string): boolean => (statOf(join(this.#folder, name))?.mtimeMs ?? 0) < since;
    for (const name of [...runs.slice(0, -RUNS_KEPT), ...namesIn(this.#folder).filter(isStale)])
      rmSync(join(this.#folder, name), { force: true });
  }

  content(id: string): Buffer | null {
    return FULL_SHA.test(id) ? orNull(() => readFileSync(join(this.#folder, id))) : null;
  }

  /** Marks the topics as told. It is true for one caller only, and only if none of them had been told. */
  isFirstToTell(topics: string[]): boolean {
    const marks = topics.map(markOf).sort();
    const known = marks.filter((mark) => this.#renew(mark));
    const claim = (mark: string): boolean =>
      orNull(() => writeFileSync(join(this.#folder, mark), "", { flag: "wx" })) !== null;
    return marks.map(claim)[0] === true && known.length === 0;
  }

  wasTold(topic: string): boolean {
    return this.#renew(markOf(topic));
  }

  forget(topics: string[]): void {
    for (const topic of topics) rmSync(join(this.#folder, markOf(topic)), { force: true });
  }

  /** Works a number out once for each key. */
  async remembered(key: string, workOut: () => Promise<number>): Promise<number> {
    const name = `value-${shortHash(key)}`;
    if (!this.#renew(name)) this.#write(name, String(await workOut()));
    return Number(readFileSync(join(this.#folder, name), "utf8"));
  }

  #runFiles(): string[] {
    return namesIn(this.#folder)
      .filter((name) => RUN_FILE.test(name))
      .sort();
  }

  #renew(name: string): boolean {
    return (
      orNull(() => utimesSync(join(this.#folder, name), Date.now() / 1_000, Date.now() / 1_000)) !== null
    );
  }

  #write(name: string, content: string | Buffer): void {
    const draft = join(this.#folder, `draft-${process.pid}`);
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, join(this.#folder, name));
    // A network folder's own clock may differ from this one.
    this.#renew(name);
  }
}

function home(): string {
  return join(stateFolder(), "agents");
}

function markOf(topic: string): string {
  return `told-${shortHash(topic)}`;
}

function newestFirst(since = 0): string[] {
  return namesIn(home())
    .map((name) => ({ name, at: statOf(join(home(), name))?.mtimeMs ?? 0 }))
    .filter(({ at }) => at >= since)
    .sort((a, b) => b.at - a.at)
    .map(({ name }) => name);
}
