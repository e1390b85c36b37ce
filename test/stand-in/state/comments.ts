import { timestamp } from "./clock.ts";

export interface Reaction {
  user: string;
  content: string;
  readonly id: number;
  readonly createdAt: string;
}

export interface Comment {
  id: number;
  user: string;
  body: string;
  reactions: Reaction[];
  createdAt: string;
  updatedAt: string;
}

/** The id and the time are not enumerable, so that a test can compare with `{ user, content }`. */
export function createReaction(id: number, user: string, content: string): Reaction {
  const hidden = { id: { value: id }, createdAt: { value: timestamp() } };
  return Object.defineProperties({ user, content }, hidden) as Reaction;
}

export interface ReviewComment {
  id: number;
  user: string;
  body: string;
  commit_id: string;
  diff_hunk: string;
  path: string;
  line: number;
  start_line?: number;
  createdAt: string;
}
