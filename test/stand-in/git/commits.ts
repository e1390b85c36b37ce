import type { ObjectStore } from "./objects.ts";

export interface Signature {
  name: string;
  email: string;
  date: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export function writeCommit(objects: ObjectStore, commit: Omit<Commit, "sha">): string {
  const sign = ({ name, email, date }: Signature) =>
    `${name} <${email}> ${Math.floor(Date.parse(date) / 1000)} +0000`;
  const headers = [
    `tree ${commit.tree}`,
    ...commit.parents.map((parent) => `parent ${parent}`),
    `author ${sign(commit.author)}`,
    `committer ${sign(commit.committer)}`,
  ];
  return objects.write("commit", Buffer.from(`${headers.join("\n")}\n\n${commit.message}\n`));
}

const parsed = new WeakMap<Buffer, Commit>();

export function readCommit(objects: ObjectStore, sha: string): Commit {
  const content = objects.read("commit", sha);
  const commit = parsed.get(content) ?? parseCommit(sha, content.toString());
  parsed.set(content, commit);
  return commit;
}

function parseCommit(sha: string, text: string): Commit {
  const split = text.indexOf("\n\n");
  const lines = text.slice(0, split).split("\n");
  const header = (name: string) =>
    lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
  const signature = (role: string): Signature => {
    const [, name = "", email = "", seconds] = /^(.*) <(.*)> (\d+)/.exec(header(role)[0] ?? "") ?? [];
    return { name, email, date: new Date(Number(seconds) * 1000).toISOString().replace(".000", "") };
  };
  return {
    sha,
    tree: header("tree")[0] ?? "",
    parents: header("parent"),
    author: signature("author"),
    committer: signature("committer"),
    message: text.slice(split + 2).trimEnd(),
  };
}

/** The commit and all its ancestors, parents before children. */
export function ancestry(objects: ObjectStore, sha: string, seen = new Set<string>()): Set<string> {
  if (seen.has(sha)) return seen;
  for (const parent of readCommit(objects, sha).parents) ancestry(objects, parent, seen);
  return seen.add(sha);
}

/** What `git rev-list --reverse base..head` lists. */
export function commitsBetween(objects: ObjectStore, base: string, head: string): string[] {
  const excluded = ancestry(objects, base);
  return [...ancestry(objects, head)].filter((sha) => !excluded.has(sha));
}

export function mergeBase(objects: ObjectStore, left: string, right: string): string | undefined {
  const candidates = ancestry(objects, left);
  return [...ancestry(objects, right)].findLast((sha) => candidates.has(sha));
}
