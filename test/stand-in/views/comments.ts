import type { Comment, Reaction } from "../state/comments.ts";
import type { PullRequest } from "../state/pull-request.ts";
import type { World } from "../state/world.ts";
import { apiUrl, appView, associationOf, userView, webUrl } from "./accounts.ts";

const CONTENTS = ["+1", "-1", "laugh", "confused", "heart", "hooray", "eyes", "rocket"];

function rollup(subjectUrl: string, reactions: Reaction[]) {
  const counts = CONTENTS.map((name) => [name, reactions.filter(({ content }) => content === name).length]);
  return { url: `${subjectUrl}/reactions`, total_count: reactions.length, ...Object.fromEntries(counts) };
}

export function reactionView(world: World, { id, user, content, createdAt }: Reaction) {
  return { id, user: userView(world, user), content, created_at: createdAt };
}

export function commentView({ repository, number }: PullRequest, comment: Comment) {
  const { world } = repository;
  const url = `${apiUrl(repository)}/issues/comments/${comment.id}`;
  return {
    id: comment.id,
    url,
    html_url: `${webUrl(repository)}/pull/${number}#issuecomment-${comment.id}`,
    issue_url: `${apiUrl(repository)}/issues/${number}`,
    user: userView(world, comment.user),
    author_association: associationOf(repository, comment.user),
    body: comment.body,
    reactions: rollup(url, comment.reactions),
    performed_via_github_app: comment.user === world.app.login ? appView(world) : null,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}

/** The fields that a pull request shares with the issue behind it. */
export function conversationView(pull: PullRequest) {
  return {
    id: pull.id,
    number: pull.number,
    html_url: `${webUrl(pull.repository)}/pull/${pull.number}`,
    state: pull.state,
    draft: pull.draft,
    locked: false,
    title: pull.title,
    body: pull.body,
    user: userView(pull.repository.world, pull.author),
    author_association: associationOf(pull.repository, pull.author),
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    closed_at: pull.closedAt,
  };
}

export function issueView(pull: PullRequest) {
  const conversation = conversationView(pull);
  const url = `${apiUrl(pull.repository)}/issues/${pull.number}`;
  return {
    ...conversation,
    url,
    comments: pull.comments.length,
    reactions: rollup(url, pull.reactions),
    pull_request: { url: `${apiUrl(pull.repository)}/pulls/${pull.number}`, html_url: conversation.html_url },
  };
}
