import { startPullRequestRuns } from "../actions/triggers.ts";
import { commitsBetween, writeCommit } from "../git/commits.ts";
import type { FileChanges } from "../git/git-repository.ts";
import { commentView, issueView } from "../views/comments.ts";
import { pullDetailView } from "../views/pulls.ts";
import { timestamp, timestampAfter } from "./clock.ts";
import type { Comment, Reaction, ReviewComment } from "./comments.ts";
import { type Repository, type RepositoryName, signatureOf } from "./repository.ts";

export interface PullRequestOptions {
  author: string;
  branch: string;
  title: string;
  body?: string;
  message: string;
  files: FileChanges;
  fork?: boolean;
  draft?: boolean;
}

/** A trial merge of the head into the base. `sha` is null on a conflict. */
interface Merge {
  head: string;
  base: string;
  sha: string | null;
}

/** A pull request into the default branch. A fork's commits live in the base repository, as on GitHub. */
export class PullRequest {
  readonly repository: Repository;
  readonly headRepository: RepositoryName;
  readonly id: number;
  readonly number: number;
  readonly author: string;
  readonly branch: string;
  readonly title: string;
  readonly body: string | null;
  readonly createdAt = timestamp();
  readonly comments: Comment[] = [];
  readonly reviewComments: ReviewComment[] = [];
  readonly reactions: Reaction[] = [];
  /** The SHA of the newest commit. */
  head: string;
  /** The base branch as of the last push: GitHub does not move `base.sha` when only the base moves. */
  base: string;
  state: "open" | "closed" = "open";
  draft: boolean;
  updatedAt = this.createdAt;
  closedAt: string | null = null;
  #latestMerge: Merge | undefined;
  #publishedMerge: Merge | undefined;
  /** What the merge ref holds. It follows the head, but not the base. */
  #testMerge: Merge | undefined;

  constructor(
    repository: Repository,
    headRepository: RepositoryName,
    head: string,
    options: PullRequestOptions,
  ) {
    this.repository = repository;
    this.headRepository = headRepository;
    this.id = repository.world.nextId();
    this.number = repository.pulls.length + 1;
    this.author = repository.world.user(options.author).login;
    this.branch = options.branch;
    this.title = options.title;
    this.body = options.body ?? null;
    this.draft = options.draft ?? false;
    this.head = head;
    this.base = repository.tip;
  }

  get mergeRef(): string {
    return `refs/pull/${this.number}/merge`;
  }

  /** Null from the time that either side moves until somebody has asked. */
  get mergeable(): boolean | null {
    const merge = this.#publishedMerge;
    return merge?.head === this.head && merge.base === this.repository.tip ? merge.sha !== null : null;
  }

  async push({
    message,
    files,
    amend,
  }: {
    message: string;
    files: FileChanges;
    amend?: boolean;
  }): Promise<string> {
    const { git } = this.repository;
    if (!amend) return this.#forcePush(this.repository.writeCommit(this.head, files, message, this.author));
    return this.#forcePush(this.#rewrite(this.head, { message, tree: git.treeWith(this.head, files) }));
  }

  /** Replays the commits on the tip of the base branch, and force-pushes. */
  async rebase(): Promise<string> {
    const { git } = this.repository;
    let tip = this.repository.tip;
    for (const sha of commitsBetween(git.objects, tip, this.head)) {
      const commit = git.commit(sha);
      if (commit.parents.length > 1) continue;
      const tree = await git.pickTree(commit, tip);
      if (!tree) throw new Error(`Rebasing "${commit.message}" ends in a conflict`);
      tip = this.#rewrite(sha, { tree, parents: [tip] });
    }
    return this.#forcePush(tip);
  }

  async close(actor = this.author): Promise<void> {
    this.state = "closed";
    this.closedAt = timestamp();
    await this.announce("closed", actor);
  }

  async reopen(actor = this.author): Promise<void> {
    this.state = "open";
    this.closedAt = null;
    if (this.headRepository === this.repository) {
      this.head = this.repository.git.ref(`refs/heads/${this.branch}`) ?? this.head;
    }
    await this.announce("reopened", actor);
  }

  async markReady(): Promise<void> {
    this.draft = false;
    await this.announce("ready_for_review", this.author);
  }

  async comment(user: string, body: string, { bot }: { bot?: boolean } = {}): Promise<Comment> {
    const { world } = this.repository;
    world.user(user, bot);
    const createdAt = timestamp();
    const comment = { id: world.nextId(), user, body, reactions: [], createdAt, updatedAt: createdAt };
    this.comments.push(comment);
    this.#announceComment("created", comment, user);
    return comment;
  }

  /** `editor` defaults to the comment's author, or to the repository's owner for a bot's comment. */
  async editComment(id: number, body: string, editor?: string): Promise<Comment> {
    const comment = this.#commentWith(id);
    const changes = { body: { from: comment.body } };
    comment.body = body;
    comment.updatedAt = timestampAfter(comment.createdAt);
    this.#announceComment("edited", comment, editor ?? this.#personBehind(comment), { changes });
    return comment;
  }

  async deleteComment(id: number, actor?: string): Promise<void> {
    const comment = this.#commentWith(id);
    this.comments.splice(this.comments.indexOf(comment), 1);
    this.#announceComment("deleted", comment, actor ?? this.#personBehind(comment));
  }

  async synchronize(after: string, actor: string): Promise<void> {
    const before = this.head;
    this.head = after;
    await this.announce("synchronize", actor, { before, after });
  }

  /** Sends the `pull_request` webhook and starts the runs that listen for it. */
  async announce(action: string, actor: string, extra: object = {}): Promise<void> {
    const { repository } = this;
    this.updatedAt = timestamp();
    if (this.state === "open") this.base = repository.tip;
    repository.git.setRef(`refs/pull/${this.number}/head`, this.head);
    const merge = await this.#merge();
    this.#testMerge = merge;
    if (action === "opened" && merge.sha) repository.git.setRef(this.mergeRef, merge.sha);
    const fields = { number: this.number, pull_request: await pullDetailView(this), ...extra };
    const payload = repository.world.webhooks.send("pull_request", action, repository, actor, fields);
    if (merge.sha) startPullRequestRuns(this, { action, actor, payload, head: merge.head, merge: merge.sha });
  }

  /** The background job that reading a pull request starts on GitHub. */
  async publishMerge(): Promise<void> {
    if (this.state !== "open") return;
    const merge = await this.#merge();
    this.#publishedMerge = merge;
    if (!this.#testMerge?.sha) this.#testMerge = merge;
    if (merge.sha && this.#testMerge.sha) this.repository.git.setRef(this.mergeRef, this.#testMerge.sha);
    else this.repository.git.deleteRef(this.mergeRef);
  }

  /** As after twelve hours, when GitHub makes the merge again although only the base has moved. */
  ageMerge(): void {
    this.#testMerge = undefined;
  }

  async #merge(): Promise<Merge> {
    const { head } = this;
    const { git, tip: base } = this.repository;
    if (this.#latestMerge?.head === head && this.#latestMerge.base === base) return this.#latestMerge;
    const tree = await git.mergeTrees(base, head);
    const people = { author: signatureOf(this.author), committer: signatureOf("GitHub") };
    const message = `Merge ${head} into ${base}`;
    const sha = tree && writeCommit(git.objects, { tree, parents: [base, head], message, ...people });
    this.#latestMerge = { head, base, sha };
    return this.#latestMerge;
  }

  #rewrite(sha: string, changes: { tree: string; message?: string; parents?: string[] }): string {
    const { git } = this.repository;
    const original = git.commit(sha);
    const committer = signatureOf(this.author, timestampAfter(original.committer.date));
    return writeCommit(git.objects, { ...original, ...changes, committer });
  }

  async #forcePush(sha: string): Promise<string> {
    if (!this.headRepository.isFork)
      await this.repository.push(`refs/heads/${this.branch}`, sha, this.author);
    else if (this.state === "open") await this.synchronize(sha, this.author);
    else throw new Error("The stand-in keeps no branch for a fork's closed pull request");
    return sha;
  }

  #commentWith(id: number): Comment {
    const comment = this.comments.find((candidate) => candidate.id === id);
    if (!comment) throw new Error(`Pull request ${this.number} has no comment ${id}`);
    return comment;
  }

  #personBehind({ user }: Comment): string {
    return this.repository.world.user(user).isBot ? this.repository.owner : user;
  }

  #announceComment(action: string, comment: Comment, actor: string, extra: object = {}): void {
    this.updatedAt = timestamp();
    const fields = { issue: issueView(this), comment: commentView(this, comment), ...extra };
    this.repository.world.webhooks.send("issue_comment", action, this.repository, actor, fields);
  }
}
