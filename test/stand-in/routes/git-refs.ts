import { ancestry } from "../git/commits.ts";
import { isValidRefName } from "../git/git-repository.ts";
import {
  type Call,
  created,
  found,
  lacksPermission,
  ok,
  Refusal,
  type Reply,
  type Route,
} from "../http/route.ts";
import { allows } from "../state/app.ts";
import type { Repository } from "../state/repository.ts";
import { refView } from "../views/git.ts";

function requireCommit({ git }: Repository, sha: string): void {
  if (git.objects.typeOf(sha) !== "commit") throw new Refusal(422, "Object does not exist");
}

function requireWritable(ref: string): void {
  if (ref.startsWith("refs/pull/")) throw new Refusal(422, "refs/pull/* is read-only.");
}

/** Changing a missing ref gives 422, although reading one gives 404. */
function refToChange({ repository, params }: Call): { ref: string; current: string } {
  const ref = `refs/${params.ref}`;
  const current = repository.git.ref(ref);
  if (!current) throw new Refusal(422, "Reference does not exist");
  requireWritable(ref);
  return { ref, current };
}

/** A new ref whose workflows differ from the default branch's counts as a change to them. */
function requireWorkflowsPermission({ repository, caller, world }: Call, ref: string, sha: string): void {
  const workflowsOf = (commit: string) => repository.git.entry(commit, ".github/workflows")?.sha;
  const isGuarded = ref.startsWith("refs/heads/") || world.options.guardsEveryRef;
  if (
    isGuarded &&
    workflowsOf(sha) !== workflowsOf(repository.tip) &&
    !allows(caller.permissions, "workflows=write")
  )
    throw lacksPermission("contents=write; contents=write,workflows=write");
}

async function createRef(call: Call): Promise<Reply> {
  const { repository, caller, body } = call;
  const { ref, sha } = body as { ref: string; sha: string };
  if (!isValidRefName(ref)) throw new Refusal(422, `${ref} is not a valid ref name.`);
  if (ref.split("/").length < 3)
    throw new Refusal(422, "Reference name must contain at least three slash-separated components.");
  requireWritable(ref);
  requireCommit(repository, sha);
  requireWorkflowsPermission(call, ref, sha);
  if (repository.git.ref(ref)) throw new Refusal(422, "Reference already exists");
  // A ref is a file, so it cannot also be another ref's folder.
  const clashes = (other: { ref: string }) =>
    other.ref.startsWith(`${ref}/`) || ref.startsWith(`${other.ref}/`);
  if (repository.git.refs("refs/").some(clashes)) throw new Refusal(422, "Reference update failed");
  await repository.push(ref, sha, caller.login);
  return created(refView(repository, ref, sha));
}

async function updateRef(call: Call): Promise<Reply> {
  const { repository, caller } = call;
  const { sha, force } = call.body as { sha: string; force?: boolean };
  const { ref, current } = refToChange(call);
  requireCommit(repository, sha);
  if (!force && !ancestry(repository.git.objects, sha).has(current)) {
    throw new Refusal(422, "Update is not a fast forward");
  }
  await repository.push(ref, sha, caller.login);
  return ok(refView(repository, ref, sha));
}

async function deleteRef(call: Call): Promise<Reply> {
  const { repository, caller } = call;
  const { ref } = refToChange(call);
  if (ref === `refs/heads/${repository.defaultBranch}`)
    throw new Refusal(422, "Cannot delete the default branch");
  await repository.push(ref, null, caller.login);
  return { status: 204 };
}

export const refRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/git/ref/{ref}",
    needs: "contents=read",
    handle({ repository, params }) {
      const ref = `refs/${params.ref}`;
      return ok(refView(repository, ref, found(repository.git.ref(ref))));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/git/matching-refs/{ref}",
    needs: "contents=read",
    handle: ({ repository, params }) =>
      ok(repository.git.refs(`refs/${params.ref}`).map(({ ref, sha }) => refView(repository, ref, sha))),
  },
  { route: "POST /repos/{owner}/{repo}/git/refs", needs: "contents=write", handle: createRef },
  { route: "PATCH /repos/{owner}/{repo}/git/refs/{ref}", needs: "contents=write", handle: updateRef },
  { route: "DELETE /repos/{owner}/{repo}/git/refs/{ref}", needs: "contents=write", handle: deleteRef },
];
