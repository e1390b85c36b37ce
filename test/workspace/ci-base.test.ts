import { expect, test } from "vitest";
import { ciTarget } from "../../src/workspace/git/ci-base.ts";
import { findBase, findRepository } from "../../src/workspace/git/repository.ts";
import { GitRepo } from "../support/git-repo.ts";
import { type CiClone, ciClones } from "./ci-clones.ts";

async function baseOf({ cwd, env }: CiClone, wanted?: string) {
  const repository = await findRepository(cwd, new AbortController().signal);
  const { baseName, mergeBase, baseWarning } = await findBase(repository, wanted, ciTarget(env));
  return [baseName, mergeBase, baseWarning !== undefined];
}

test("in another CI system, the base is the target branch, or else what the clone holds, with a warning", async () => {
  using repo = new GitRepo({ a: "1" });
  const fork = repo.sha();
  repo.branch("change").commit("One", { a: "2" }).commit("Two", { a: "3" }).git("checkout", "-q", "main");
  repo.commit("Later", { b: "1" });
  const { gitlab, jenkins, circleci } = ciClones(repo);
  const [head, parent] = [repo.sha("change"), repo.sha("change~1")];
  const bare = gitlab(1);

  expect(await baseOf(gitlab(20))).toEqual(["main", fork, false]);
  expect(await baseOf(bare)).toEqual(["HEAD", head, true]);
  expect(await baseOf({ ...bare, env: {} })).toEqual(["HEAD", head, true]);
  await expect(baseOf(bare, "main")).rejects.toThrow(/is not a branch/);
  expect(await baseOf(jenkins("merge"))).toEqual(["origin/main", repo.sha("main"), false]);
  expect(await baseOf(jenkins("head"))).toEqual(["HEAD~1", parent, true]);
  expect(await baseOf(circleci("full"))).toEqual(["origin/main", fork, false]);
  expect(await baseOf(circleci("blobless"))).toEqual(["HEAD", head, true]);
});
