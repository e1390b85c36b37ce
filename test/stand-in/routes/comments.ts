import { paged } from "../http/paging.ts";
import { type Call, created, found, ok, Refusal, type Route } from "../http/route.ts";
import { createReaction, type Reaction } from "../state/comments.ts";
import { commentView, reactionView } from "../views/comments.ts";
import { pullOf } from "./pulls.ts";

const MAX_COMMENT_LENGTH = 65_536;

// Every issue here is a pull request. GitHub's docs accept either Issues or Pull requests for comments, and
// list reactions under Issues alone; users report that writing either to a pull request takes Pull requests.
const WRITE = "pull_requests=write";

function commentOf({ repository, params }: Call) {
  const all = repository.pulls.flatMap((pull) => pull.comments.map((comment) => ({ pull, comment })));
  return found(all.find(({ comment }) => comment.id === Number(params.comment_id)));
}

function textOf(call: Call): string {
  const { body } = call.body as { body: string };
  const invalid = (message: string) => {
    const errors = [{ resource: "IssueComment", code: "unprocessable", field: "data", message }];
    return new Refusal(422, "Validation Failed", { errors });
  };
  if (body.trim() === "") throw invalid("Body cannot be blank");
  if ([...body].length > MAX_COMMENT_LENGTH) {
    throw invalid(`Body is too long (maximum is ${MAX_COMMENT_LENGTH} characters)`);
  }
  return body;
}

function reactionRoutes(path: string, reactionsOf: (call: Call) => Reaction[]): Route[] {
  const list: Route["handle"] = (call) => {
    const wanted = call.query.get("content");
    const reactions = reactionsOf(call).filter(({ content }) => !wanted || content === wanted);
    return paged(call, reactions, (page) => page.map((reaction) => reactionView(call.world, reaction)));
  };
  const add: Route["handle"] = (call) => {
    const { world, caller } = call;
    const { content } = call.body as { content: string };
    const reactions = reactionsOf(call);
    const existing = reactions.find((other) => other.user === caller.login && other.content === content);
    if (existing) return ok(reactionView(world, existing));
    const reaction = createReaction(world.nextId(), caller.login, content);
    reactions.push(reaction);
    return created(reactionView(world, reaction));
  };
  return [
    { route: `GET ${path}`, needs: "issues=read", handle: list },
    { route: `POST ${path}`, needs: WRITE, handle: add },
  ];
}

export const commentRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/issues/comments",
    needs: "issues=read; pull_requests=read",
    handle(call) {
      const { since = "1970", sort, direction } = Object.fromEntries(call.query);
      const time = sort === "updated" ? "updatedAt" : "createdAt";
      const all = call.repository.pulls
        .flatMap((pull) => pull.comments.map((comment) => ({ pull, comment })))
        .filter(({ comment }) => Date.parse(comment.updatedAt) >= Date.parse(since))
        .sort((left, right) => left.comment[time].localeCompare(right.comment[time]));
      if (sort && direction === "desc") all.reverse();
      return paged(call, all, (page) => page.map(({ pull, comment }) => commentView(pull, comment)));
    },
  },
  {
    route: "DELETE /repos/{owner}/{repo}/issues/{issue_number}/reactions/{reaction_id}",
    needs: WRITE,
    handle(call) {
      const { reactions } = pullOf(call);
      const at = reactions.findIndex(({ id }) => id === Number(call.params.reaction_id));
      if (at >= 0) reactions.splice(at, 1);
      return { status: 204 };
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/issues/{issue_number}/comments",
    needs: "issues=read; pull_requests=read",
    handle(call) {
      const pull = pullOf(call);
      const since = Date.parse(call.query.get("since") ?? "1970");
      const comments = pull.comments.filter(({ updatedAt }) => Date.parse(updatedAt) >= since);
      return paged(call, comments, (page) => page.map((comment) => commentView(pull, comment)));
    },
  },
  {
    route: "POST /repos/{owner}/{repo}/issues/{issue_number}/comments",
    needs: WRITE,
    async handle(call) {
      const pull = pullOf(call);
      return created(commentView(pull, await pull.comment(call.caller.login, textOf(call))));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/issues/comments/{comment_id}",
    needs: "issues=read; pull_requests=read",
    handle(call) {
      const { pull, comment } = commentOf(call);
      return ok(commentView(pull, comment));
    },
  },
  {
    route: "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}",
    needs: WRITE,
    async handle(call) {
      const { pull, comment } = commentOf(call);
      return ok(commentView(pull, await pull.editComment(comment.id, textOf(call), call.caller.login)));
    },
  },
  ...reactionRoutes(
    "/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions",
    (call) => commentOf(call).comment.reactions,
  ),
  ...reactionRoutes(
    "/repos/{owner}/{repo}/issues/{issue_number}/reactions",
    (call) => pullOf(call).reactions,
  ),
];
