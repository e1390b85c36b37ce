import { createHash, randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../../core/memo.ts";
import { foldersAbove, putFile, textOf } from "../files.ts";
import { type Git, isolatedGit, makeGitDir, NO_CONVERSIONS, nulEnded, quoted, records } from "./git.ts";
import type { Repository } from "./repository.ts";

export const MAX_FILE_BYTES = 10_000_000;
export const MODE = { file: "100644", executable: "100755", link: "120000", submodule: "160000" } as const;
export const AUTHOR = { name: "Lateral", email: "lateral@localhost" } as const;

export interface Entry {
  /** The path's bytes, one character each, since a path need not be UTF-8. */
  name: string;
  mode: string;
  sha: Sha;
}

export interface Listing {
  entries: Map<string, Entry>;
  folders: Set<string>;
}

export function isFile(entry: Entry | undefined): entry is Entry {
  return entry?.mode.startsWith("100") ?? false;
}

export function pathOf(name: string): string {
  return Buffer.from(name, "latin1").toString();
}

/**
 * A private object database beside the user's. Git renews the date of an object that it is asked to write and
 * finds in an alternate, so only `reader` knows the user's objects, and only `writer` writes.
 */
export class Store {
  readonly scratch: string;
  readonly objects: string;
  readonly plain: Git;
  readonly reader: Git;
  readonly writer: Git;
  readonly shallow: string | null;
  /** Fires when the checkout is aborted or closed. Nothing is written from then on. */
  readonly signal: AbortSignal;
  readonly #hash: string;
  readonly #time: string;

  constructor(repository: Repository, scratch: string, signal: AbortSignal) {
    const gitDir = join(scratch, "store");
    this.scratch = scratch;
    this.signal = signal;
    this.objects = join(gitDir, "objects");
    this.#hash = repository.hash;
    this.#time = repository.tipTime;
    this.shallow = textOf(join(repository.commonDir, "shallow"));
    makeGitDir(gitDir, this.#hash, [["core.bigFileThreshold", `${MAX_FILE_BYTES}`]], NO_CONVERSIONS);
    if (this.shallow !== null) putFile(join(gitDir, "shallow"), this.shallow);
    this.plain = isolatedGit(scratch, signal);
    this.writer = this.plain.with({ env: { GIT_DIR: gitDir } });
    this.reader = this.writer.with({ env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted(repository.objects) } });
  }

  readonly list: (commit: Sha) => Promise<Listing> = memoize(async (commit: Sha) => {
    const entries = new Map<string, Entry>();
    for (const record of records(await this.reader.bytes(["ls-tree", "-r", "-z", commit]), "latin1")) {
      const tab = record.indexOf("\t");
      const [mode = "", , sha = ""] = record.slice(0, tab).split(" ");
      const name = record.slice(tab + 1);
      entries.set(pathOf(name), { name, mode, sha });
    }
    return { entries, folders: new Set([...entries.keys()].flatMap(foldersAbove)) };
  });

  /** Objects that a partial clone lacks are left out. */
  async sizes(shas: Sha[]): Promise<Map<Sha, number>> {
    const lines = await this.reader.text(
      ["cat-file", "--batch-check"],
      shas.map((sha) => `${sha}\n`).join(""),
    );
    const found = lines
      .split("\n")
      .map((line) => line.split(" "))
      .filter((words) => words.length === 3);
    return new Map(found.map(([sha = "", , size]) => [sha, Number(size)]));
  }

  /** Leaves out what is missing or over the limit. */
  async blobs(shas: Sha[], maxBytes = Number.POSITIVE_INFINITY): Promise<Map<Sha, Buffer>> {
    const wanted = [...(await this.sizes(shas))].filter(([, size]) => size <= maxBytes);
    const output = await this.reader.bytes(
      ["cat-file", "--batch"],
      wanted.map(([sha]) => `${sha}\n`).join(""),
    );
    let end = -1;
    return new Map(
      wanted.map(([sha, size]) => {
        const start = output.indexOf("\n", end + 1) + 1;
        end = start + size;
        return [sha, output.subarray(start, end)];
      }),
    );
  }

  put(type: "blob" | "commit", content: Uint8Array, objects: string = this.objects): Sha {
    this.signal.throwIfAborted();
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const sha = createHash(this.#hash).update(object).digest("hex");
    const path = join(objects, sha.slice(0, 2), sha.slice(2));
    if (!existsSync(path)) putFile(path, deflateSync(object));
    return sha;
  }

  /** Dated like the branch's last commit, so that the same tree is always the same commit. */
  putCommit(tree: Sha, parents: Sha[], message: string, objects?: string): Sha {
    const who = `${AUTHOR.name} <${AUTHOR.email}> ${this.#time} +0000`;
    const header = [
      `tree ${tree}`,
      ...parents.map((parent) => `parent ${parent}`),
      `author ${who}`,
      `committer ${who}`,
    ];
    return this.put("commit", Buffer.from(`${header.join("\n")}\n\n${message}\n`), objects);
  }

  async putTree(entries: Iterable<Entry>): Promise<Sha> {
    const index = join(this.scratch, `index-${randomUUID()}`);
    const git = this.writer.with({ env: { GIT_INDEX_FILE: index } });
    const lines = [...entries].map(({ mode, sha, name }) => `${mode} ${sha}\t${name}`);
    await git.bytes(["update-index", "-z", "--index-info"], nulEnded(lines, "latin1"));
    const tree = await git.text(["write-tree", "--missing-ok"]);
    rmSync(index, { force: true });
    return tree;
  }

  treeOf(commit: Sha): Promise<Sha> {
    return this.reader.text(["rev-parse", `${commit}^{tree}`]);
  }
}
