import { type FileChange, type SourceFile, sourceFileOf } from "../core/change.ts";
import type { Sha } from "../core/history.ts";
import type { PatchedCommit, RepoReader, TextFile } from "../core/ports.ts";
import { applyEdits, CHANGES_NOTHING } from "./edits.ts";
import type { Edit } from "./reply.ts";

const CACHE = /(?:^|\/)(?:__pycache__|\.\w+_cache|\.nyc_output|\.hypothesis)\//;

/** A persona's own copy of the project: the commit that failed, and all that the persona has changed in it. */
export class Draft implements PatchedCommit {
  readonly commit: Sha;
  changes: FileChange[] = [];
  readonly #reader: RepoReader;

  constructor(reader: RepoReader, commit: Sha) {
    this.#reader = reader;
    this.commit = commit;
  }

  readonly read = async (path: string): Promise<SourceFile> => {
    const own = this.#changeOf(path);
    if (!own) return this.#reader.read(this.commit, path);
    const { after, encoding, executable } = own;
    return after === null ? { kind: "missing" } : sourceFileOf(Buffer.from(after, encoding), executable);
  };

  async paths(): Promise<string[]> {
    const kept = (await this.#reader.paths(this.commit)).filter((path) => !this.#changeOf(path));
    return [...kept, ...this.changes.filter(({ after }) => after !== null).map(({ path }) => path)].sort();
  }

  async *texts(isWanted: (path: string) => boolean): AsyncIterable<TextFile> {
    for (const { path, after } of this.changes) if (after && isWanted(path)) yield { path, text: after };
    yield* this.#reader.texts(this.commit, (path) => isWanted(path) && !this.#changeOf(path));
  }

  /** Makes all of the edits, or none and says why. */
  async edit(edits: Edit[]): Promise<string | null> {
    const edited = await applyEdits(edits, this.read);
    if (!edited.ok) return edited.problem === CHANGES_NOTHING && this.changes[0] ? null : edited.problem;
    const byPath = new Map(this.changes.map((change) => [change.path, change]));
    for (const change of edited.changes)
      byPath.set(change.path, { ...(byPath.get(change.path) ?? change), after: change.after });
    this.#keep([...byPath.values()]);
    return null;
  }

  /** Takes over what a command has left, but not its caches and programs. Returns the paths that it changed. */
  adopt(left: FileChange[]): string[] {
    const earlier = new Map(this.changes.map(({ path, after }) => [path, after]));
    const isLitter = ({ path, before, after }: FileChange): boolean =>
      before === null && (CACHE.test(path) || Boolean(after?.includes("\0")));
    this.#keep(left.filter((change) => !isLitter(change)));
    const changed = this.changes.filter(({ path, after }) => earlier.get(path) !== after);
    return [...changed.map(({ path }) => path), ...earlier.keys().filter((path) => !this.#changeOf(path))];
  }

  #changeOf(path: string): FileChange | undefined {
    return this.changes.find((change) => change.path === path);
  }

  #keep(changes: FileChange[]): void {
    this.changes = changes
      .filter(({ before, after }) => before !== after)
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}
