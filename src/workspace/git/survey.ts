import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Sha } from "../../core/history.ts";
import { foldersAbove, namesIn, putFile, textOf } from "../files.ts";
import { type Git, makeGitDir, nulEnded, quoted, records, type Setting } from "./git.ts";
import type { Repository } from "./repository.ts";
import { type Entry, pathOf, type Store } from "./store.ts";

/** What decides which files are ignored, and how a file on disk differs from its blob. */
const WORKTREE_SETTING =
  /^core\.(?:autocrlf|eol|filemode|ignorecase|precomposeunicode|excludesfile|attributesfile)$|^filter\./;
/** Never part of a change, even where nobody wrote a `.gitignore`. */
const ALWAYS_IGNORED = "\nnode_modules\n__pycache__/\n.pytest_cache/\n";
/** These mark a virtualenv, and a cache such as Cargo's `target`. */
const GENERATED_FOLDER_MARKS = new Set(["pyvenv.cfg", "CACHEDIR.TAG"]);

export interface IndexEntry extends Entry {
  /** Left off the disk by a sparse checkout. */
  sparse: boolean;
}

export function excludes({ commonDir }: Repository): string {
  return (textOf(join(commonDir, "info/exclude")) ?? "") + ALWAYS_IGNORED;
}

/** Git's view of the user's working tree, through a copy of the index in a git folder of our own. */
export class Survey {
  readonly trustsFileModes: boolean;
  readonly #git: Git;
  readonly #forgivingFilters: string[];

  constructor(repository: Repository, store: Store) {
    const gitDir = join(store.scratch, "survey");
    const settings = repository.settings.filter(([key]) => WORKTREE_SETTING.test(key));
    const own: Setting[] = [["core.safecrlf", "false"]];
    makeGitDir(
      gitDir,
      repository.hash,
      [...settings, ...own],
      textOf(join(repository.commonDir, "info/attributes")) ?? "",
    );
    putFile(join(gitDir, "info/exclude"), excludes(repository));
    for (const name of namesIn(repository.gitDir).filter((file) => /^index$|^sharedindex\./.test(file))) {
      // The index's own date tells git which of its cached dates are too recent to trust.
      cpSync(join(repository.gitDir, name), join(gitDir, name), {
        preserveTimestamps: true,
        dereference: true,
      });
    }
    this.#git = store.reader.with({
      cwd: repository.root,
      env: {
        GIT_DIR: gitDir,
        GIT_WORK_TREE: repository.root,
        GIT_LFS_SKIP_SMUDGE: "1",
        GIT_ALTERNATE_OBJECT_DIRECTORIES: [repository.objects, store.objects].map(quoted).join(":"),
      },
    });
    this.trustsFileModes = !/^(?:false|no|off|0)$/i.test(new Map(settings).get("core.filemode") ?? "");
    this.#forgivingFilters = settings
      .filter(([key]) => key.endsWith(".required"))
      .flatMap(([key]) => ["-c", `${key}=false`]);
  }

  async tracked(): Promise<Map<string, IndexEntry>> {
    const entries = new Map<string, IndexEntry>();
    for (const record of records(await this.#git.bytes(["ls-files", "-z", "-t", "--stage"]), "latin1")) {
      const tab = record.indexOf("\t");
      const [tag, mode = "", sha = ""] = record.slice(0, tab).split(" ");
      const name = record.slice(tab + 1);
      entries.set(name, { name, mode, sha, sparse: tag === "S" });
    }
    return entries;
  }

  /** Leaves out ignored files, nested repositories and generated folders. */
  async untracked(tracked: Iterable<string>): Promise<string[]> {
    const names = records(
      await this.#git.bytes(["ls-files", "-z", "--others", "--exclude-standard"]),
      "latin1",
    );
    const marked = new Set(names.filter((name) => GENERATED_FOLDER_MARKS.has(basename(name))).map(dirname));
    const generated =
      marked.size === 0 ? marked : marked.difference(new Set([...tracked].flatMap(foldersAbove)));
    return names.filter(
      (name) => !name.endsWith("/") && !foldersAbove(name).some((folder) => generated.has(folder)),
    );
  }

  /** What `git add` would store for these files, after line-end conversion and clean filters. */
  async cleaned(names: string[]): Promise<Map<string, IndexEntry>> {
    const update = ["update-index", "--info-only", "-z", "--stdin"];
    await this.#git.attempt([...this.#forgivingFilters, ...update], nulEnded(names, "latin1"));
    return this.tracked();
  }

  /** What `git checkout` would write; null if a filter fails. */
  async smudged(name: string, sha: Sha): Promise<Buffer | null> {
    const { ok, stdout } = await this.#git.attempt(["cat-file", "--filters", `--path=${pathOf(name)}`, sha]);
    return ok ? stdout : null;
  }

  async ignored(paths: string[]): Promise<Set<string>> {
    // The prefix keeps a leading colon from being read as pathspec magic.
    const input = nulEnded(paths.map((path) => `./${path}`));
    const { stdout } = await this.#git.attempt(["check-ignore", "--no-index", "-z", "--stdin"], input);
    return new Set(records(stdout).map((path) => path.slice("./".length)));
  }
}
