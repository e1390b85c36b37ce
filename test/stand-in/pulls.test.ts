import { expect, test } from "vitest";
import { at, CI_PATH, refusedWith, scene, workflowRunning } from "./scene.ts";

const first = { ...at, pull_number: 1 };
const issue = { ...at, issue_number: 1 };

test("after a push, mergeable is null and the merge ref is stale until the pull request is read", async () => {
  const { repo, rest, open } = await scene();
  const pr = await open();
  await rest.pulls.get(first);
  await pr.push({ message: "Again", files: { "a.txt": "three\n" } });
  expect(await repo.read("refs/pull/1/merge", "a.txt")).toBe("two\n");
  expect((await rest.pulls.get(first)).data.mergeable).toBeNull();

  const { data } = await rest.pulls.get(first);
  expect(data).toMatchObject({ mergeable: true, commits: 2, changed_files: 1, head: { sha: pr.head } });
  expect((await rest.git.getRef({ ...at, ref: "pull/1/merge" })).data.object.sha).toBe(data.merge_commit_sha);
  expect(await repo.read("refs/pull/1/merge", "a.txt")).toBe("three\n");
});

test("a conflict starts no run", async () => {
  const { github, repo, rest, open } = await scene({ "a.txt": "one\n", [CI_PATH]: workflowRunning("true") });
  github.holdRuns();
  const pr = await open();
  await repo.commit({ message: "Clash", files: { "a.txt": "other\n" } });
  await pr.push({ message: "Again", files: { "b.txt": "" } });
  await rest.pulls.get(first);
  expect((await rest.pulls.get(first)).data).toMatchObject({ mergeable: false, merge_commit_sha: null });
  expect(repo.runs).toHaveLength(1);
  await expect(pr.rebase()).rejects.toThrow("conflict");
});

test("a rebase keeps the diff, and an amend replaces the last commit", async () => {
  const { repo, rest, open } = await scene();
  const pr = await open();
  await pr.push({ message: "Add b", files: { "b.txt": "b\n" } });
  const compare = async () =>
    (await rest.repos.compareCommitsWithBasehead({ ...at, basehead: `main...${pr.head}` })).data;
  await repo.commit({ message: "Move on", files: { "c.txt": "c\n" } });
  const before = await compare();
  await pr.rebase();
  const after = await compare();
  expect([before.status, after.status]).toEqual(["diverged", "ahead"]);
  expect(after.files).toEqual(before.files);

  await pr.push({ message: "Add a better b", files: { "b.txt": "B\n" }, amend: true });
  expect((await compare()).commits.map(({ commit }) => commit.message)).toEqual(["Try", "Add a better b"]);
});

test("a fork has no branch in the base repository and no pull_requests on its runs", async () => {
  const { github, repo, rest, open } = await scene({ [CI_PATH]: workflowRunning("true") });
  github.holdRuns();
  const pr = await open(undefined, { fork: true });
  await open(undefined, { branch: "own" });
  expect(await repo.refs("refs/heads/")).toEqual(["refs/heads/main", "refs/heads/own"]);
  expect((await rest.git.getCommit({ ...at, commit_sha: pr.head })).data.message).toBe("Try");
  expect((await rest.pulls.list({ ...at, head: "alice:feat/x" })).data).toMatchObject([{ number: 1 }]);
  expect((await rest.pulls.list({ ...at, head: "acme:feat/x" })).data).toEqual([]);
  expect((await rest.actions.listWorkflowRunsForRepo(at)).data.workflow_runs).toMatchObject([
    { head_repository: { full_name: "acme/shop" }, pull_requests: [{ number: 2 }] },
    { head_repository: { full_name: "alice/shop", fork: true }, pull_requests: [] },
  ]);

  await pr.close();
  expect((await rest.pulls.list({ ...at, state: "closed" })).data).toMatchObject([{ number: 1 }]);
});

test("comments are paged, signed by the bot and capped in length", async () => {
  const { octokit, rest, open } = await scene(undefined, { maxPageSize: 2 });
  const pr = await open();
  for (const body of ["a", "b", "c", "d"]) await pr.comment("alice", body);
  const { data: own } = await rest.issues.createComment({ ...issue, body: "x".repeat(65_536) });
  expect(own.user).toMatchObject({ login: "lateral[bot]", type: "Bot" });
  await refusedWith(422, rest.issues.updateComment({ ...at, comment_id: own.id, body: "x".repeat(65_537) }));
  await rest.issues.updateComment({ ...at, comment_id: own.id, body: "e" });

  expect((await rest.issues.listComments({ ...issue, per_page: 100 })).data).toHaveLength(2);
  const all = await octokit.paginate(rest.issues.listComments, issue);
  expect(all.map(({ body }) => body).join("")).toBe("abcde");
});

test("a reaction is added once", async () => {
  const { rest, open } = await scene();
  const pr = await open();
  const comment = await pr.comment("alice", "/lateral");
  const target = { ...at, comment_id: comment.id };
  const react = async () =>
    (await rest.reactions.createForIssueComment({ ...target, content: "eyes" })).status;
  expect([await react(), await react()]).toEqual([201, 200]);
  expect(comment.reactions).toEqual([{ user: "lateral[bot]", content: "eyes" }]);
  expect((await rest.issues.getComment(target)).data.reactions).toMatchObject({ total_count: 1, eyes: 1 });
  expect((await rest.reactions.listForIssueComment({ ...target, content: "heart" })).data).toEqual([]);

  await rest.reactions.createForIssue({ ...issue, content: "rocket" });
  expect((await rest.reactions.listForIssue(issue)).data).toMatchObject([{ content: "rocket" }]);
});

test("a stranger can read, and an unknown user is not found", async () => {
  const { rest, open } = await scene();
  await (await open()).comment("sam", "Hello");
  const levelOf = async (username: string) =>
    (await rest.repos.getCollaboratorPermissionLevel({ ...at, username })).data.permission;
  expect(await Promise.all(["acme", "mara", "sam"].map(levelOf))).toEqual(["admin", "write", "read"]);
  await refusedWith(404, levelOf("nobody"));
});
