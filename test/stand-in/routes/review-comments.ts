import { mergeBase } from "../git/commits.ts";
import { changedFiles } from "../git/diff.ts";
import { paged } from "../http/paging.ts";
import { type Call, created, found, Refusal, type Route } from "../http/route.ts";
import { timestamp } from "../state/clock.ts";
import type { ReviewComment } from "../state/comments.ts";
import type { PullRequest } from "../state/pull-request.ts";
import { associationOf, userView } from "../views/accounts.ts";
import { pullOf } from "./pulls.ts";

type Anchor = Pick<ReviewComment, "commit_id" | "path" | "line" | "start_line">;

function view({ repository }: PullRequest, { user, createdAt, ...fields }: ReviewComment) {
  return {
    ...fields,
    original_commit_id: fields.commit_id,
    user: userView(repository.world, user),
    author_association: associationOf(repository, user),
    created_at: createdAt,
    updated_at: createdAt,
  };
}

/** A comment's lines must all lie in one hunk of the pull request's diff, and a range must span several. */
async function hunkOf({ repository }: PullRequest, { commit_id, path, line, start_line }: Anchor) {
  const { git } = repository;
  const common = found(mergeBase(git.objects, repository.tip, found(git.resolve(commit_id))));
  const patch = (await changedFiles(git, common, commit_id)).find(({ filename }) => filename === path)?.patch;
  return patch?.split(/^(?=@@ )/m).find((hunk) => {
    const [, start, count = "1"] = /^@@ \S+ \+(\d+)(?:,(\d+))? @@/.exec(hunk) ?? [];
    return (
      (start_line ?? 0) < line &&
      (start_line ?? line) >= Number(start) &&
      line < Number(start) + Number(count)
    );
  });
}

async function create(call: Call) {
  const pull = pullOf(call);
  const fields = call.body as Anchor & { body: string };
  const diff_hunk = await hunkOf(pull, fields);
  if (!diff_hunk) throw new Refusal(422, "Validation Failed");
  const comment = {
    ...fields,
    diff_hunk,
    id: call.world.nextId(),
    user: call.caller.login,
    createdAt: timestamp(),
  };
  pull.reviewComments.push(comment);
  return created(view(pull, comment));
}

export const reviewCommentRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/pulls/{pull_number}/comments",
    needs: "pull_requests=read",
    handle(call) {
      const pull = pullOf(call);
      return paged(call, pull.reviewComments, (page) => page.map((comment) => view(pull, comment)));
    },
  },
  {
    route: "POST /repos/{owner}/{repo}/pulls/{pull_number}/comments",
    needs: "pull_requests=write",
    handle: create,
  },
];
