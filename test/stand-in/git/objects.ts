import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";

export type ObjectType = "blob" | "tree" | "commit";

export interface GitObject {
  type: ObjectType;
  content: Buffer;
}

/**
 * Reads and writes git's loose objects directly. Nothing ever packs these repositories, so git sees the
 * same objects, and most requests need no process at all.
 */
export class ObjectStore {
  readonly #gitDir: string;
  readonly #cache = new Map<string, GitObject>();
  readonly #isLazy: boolean;
  readonly #unwritten = new Map<string, Buffer>();

  /** A lazy store writes to the disk only on `flush`. */
  constructor(gitDir: string, isLazy: boolean) {
    this.#gitDir = gitDir;
    this.#isLazy = isLazy;
  }

  get(sha: string): GitObject | undefined {
    const cached = this.#cache.get(sha);
    if (cached || !/^[0-9a-f]{40}$/.test(sha) || !existsSync(this.#pathOf(sha))) return cached;
    const raw = inflateSync(readFileSync(this.#pathOf(sha)));
    const type = raw.toString("latin1", 0, raw.indexOf(" ")) as ObjectType;
    const object = { type, content: raw.subarray(raw.indexOf(0) + 1) };
    this.#cache.set(sha, object);
    return object;
  }

  typeOf(sha: string): ObjectType | undefined {
    return this.get(sha)?.type;
  }

  read(type: ObjectType, sha: string): Buffer {
    const object = this.get(sha);
    if (object?.type !== type) throw new Error(`${sha} is not a ${type}`);
    return object.content;
  }

  write(type: ObjectType, content: Buffer): string {
    const raw = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const sha = createHash("sha1").update(raw).digest("hex");
    if (this.#cache.has(sha)) return sha;
    this.#cache.set(sha, { type, content });
    this.#unwritten.set(sha, raw);
    if (!this.#isLazy) this.flush();
    return sha;
  }

  flush(): void {
    for (const [sha, raw] of this.#unwritten) {
      const path = this.#pathOf(sha);
      if (!existsSync(path)) writeAtomically(this.#gitDir, path, deflateSync(raw));
    }
    this.#unwritten.clear();
  }

  #pathOf(sha: string): string {
    return join(this.#gitDir, "objects", sha.slice(0, 2), sha.slice(2));
  }
}

/** A git process may be reading the repository, and must never see half a file. */
export function writeAtomically(gitDir: string, path: string, content: Buffer | string): void {
  const draft = join(gitDir, "draft");
  writeFileSync(draft, content);
  mkdirSync(dirname(path), { recursive: true });
  renameSync(draft, path);
}
