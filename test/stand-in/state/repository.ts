import { join } from "node:path";
import type { Run } from "../actions/run.ts";
import { startPushRuns } from "../actions/triggers.ts";
import { type Signature, writeCommit } from "../git/commits.ts";
import { type FileChanges, GitRepository } from "../git/git-repository.ts";
import { OtherCi } from "./checks.ts";
import { timestamp } from "./clock.ts";
import type { Installation } from "./installation.ts";
import { PullRequest, type PullRequestOptions } from "./pull-request.ts";
import type { World } from "./world.ts";

export type Role = "admin" | "maintain" | "write" | "triage" | "read";

export interface RepositoryOptions {
  owner: string;
  name: string;
  files: FileChanges;
  collaborators?: Record<string, Role>;
  /** Default: `app.installationId`. */
  installationId?: number;
}

/** What a repository and its forks have in common. */
export interface RepositoryName {
  id: number;
  owner: string;
  name: string;
  isFork: boolean;
}

export function signatureOf(login: string, date = timestamp()): Signature {
  return { name: login, email: `${login}@users.noreply.example.com`, date };
}

export class Repository implements RepositoryName {
  readonly world: World;
  readonly id: number;
  readonly owner: string;
  readonly name: string;
  readonly isFork = false;
  readonly defaultBranch = "main";
  readonly createdAt = timestamp();
  readonly collaborators: Record<string, Role>;
  readonly git: GitRepository;
  readonly gitDir: string;
  readonly pulls: PullRequest[] = [];
  /** Oldest first. */
  readonly runs: Run[] = [];
  readonly otherCi = new OtherCi(this);
  /** What filtered lists of runs know while their search index is stale. */
  searchIndex: Run[] | null = null;
  /** Paths of workflows that an organisation's ruleset requires. Their runs are listed, but their ids answer 404. */
  readonly requiredWorkflows: string[] = [];
  /** Null once the App has lost access. */
  installation: Installation | null;
  archived = false;
  readonly #forks = new Map<string, RepositoryName>();
  readonly #workflowIds = new Map<string, number>();

  constructor(world: World, { owner, name, collaborators, installationId }: RepositoryOptions) {
    this.world = world;
    this.id = world.nextId();
    this.owner = owner;
    this.name = name;
    this.collaborators = { [owner]: "admin", ...collaborators };
    for (const login of Object.keys(this.collaborators)) world.user(login);
    this.installation = world.installation(installationId);
    this.installation.owner ??= owner;
    this.gitDir = join(world.dir, `${this.id}.git`);
    this.git = new GitRepository(this.gitDir, this.defaultBranch, world.options.lean);
  }

  /** The newest commit of the default branch. */
  get tip(): string {
    return this.git.ref(`refs/heads/${this.defaultBranch}`) ?? "";
  }

  /** Commits and pushes. A new branch starts from the default branch. */
  async commit(change: {
    branch?: string;
    message: string;
    files: FileChanges;
    author?: string;
  }): Promise<string> {
    const { branch = this.defaultBranch, author = this.owner } = change;
    const ref = `refs/heads/${branch}`;
    const sha = this.writeCommit(this.git.ref(ref) ?? this.tip, change.files, change.message, author);
    await this.push(ref, sha, author);
    return sha;
  }

  /** Full names, such as "refs/heads/main". */
  async refs(prefix = "refs/"): Promise<string[]> {
    return this.git.refs(prefix.startsWith("refs") ? prefix : `refs/${prefix}`).map(({ ref }) => ref);
  }

  async read(ref: string, path: string): Promise<string | null> {
    const sha = this.git.resolve(ref);
    if (!sha) throw new Error(`${this.owner}/${this.name} has no commit or ref named ${ref}`);
    return this.git.text(sha, path);
  }

  async openPullRequest(options: PullRequestOptions): Promise<PullRequest> {
    const { author, branch, files, message, fork } = options;
    const ref = `refs/heads/${branch}`;
    const head = this.writeCommit((!fork && this.git.ref(ref)) || this.tip, files, message, author);
    if (!fork) await this.push(ref, head, author);
    const pull = new PullRequest(this, fork ? this.#forkOf(author) : this, head, options);
    this.pulls.push(pull);
    await pull.announce("opened", author);
    return pull;
  }

  /** Re-runs the failed jobs, as a person would from the run's page. */
  rerunFailedJobs(run: Run, actor = this.owner): void {
    this.world.scheduler.rerunFailedJobs(run, actor);
  }

  /** From now on, filtered lists show the runs as they are at this moment. */
  freezeSearchIndex(): void {
    this.searchIndex = this.runs.map((run) => ({ ...run }));
  }

  /** Expires the log of every job that has finished so far. */
  expireLogs(): void {
    for (const job of this.runs.flatMap((run) => run.jobs)) job.logExpired = job.status === "completed";
  }

  writeCommit(parent: string, files: FileChanges, message: string, login: string): string {
    const author = signatureOf(login);
    const tree = this.git.treeWith(parent || undefined, files);
    const parents = parent ? [parent] : [];
    return writeCommit(this.git.objects, { tree, parents, author, committer: author, message });
  }

  /** Moves a ref, or deletes it, with all that follows from that on GitHub. */
  async push(ref: string, sha: string | null, actor: string): Promise<void> {
    const before = this.git.ref(ref);
    if (sha === before) return;
    if (sha) this.git.setRef(ref, sha);
    else this.git.deleteRef(ref);
    if (!ref.startsWith("refs/heads/")) return;

    const branch = ref.slice("refs/heads/".length);
    if (sha) startPushRuns(this, { branch, before, sha, actor });
    for (const pull of this.pulls) {
      if (pull.state !== "open" || pull.headRepository !== this || pull.branch !== branch) continue;
      await (sha ? pull.synchronize(sha, actor) : pull.close(actor));
    }
  }

  workflowId(path: string): number {
    const id = this.#workflowIds.get(path) ?? this.world.nextId();
    this.#workflowIds.set(path, id);
    return id;
  }

  #forkOf(owner: string): RepositoryName {
    const fork = this.#forks.get(owner) ?? { id: this.world.nextId(), owner, name: this.name, isFork: true };
    this.#forks.set(owner, fork);
    return fork;
  }
}
