import type { GitRepository } from "./git-repository.ts";

export interface ChangedFile {
  sha: string;
  filename: string;
  previous_filename?: string;
  status: string;
  additions: number;
  deletions: number;
  changes: number;
  /** Hunks only. Binary files, pure renames and mode changes have none. */
  patch?: string;
}

const STATUS: Record<string, string> = {
  A: "added",
  D: "removed",
  M: "modified",
  R: "renamed",
  T: "changed",
};

// Trees are named by their content, so a diff holds for every repository that has both.
const diffs = new Map<string, ChangedFile[]>();

export async function changedFiles(git: GitRepository, from: string, to: string): Promise<ChangedFile[]> {
  const trees = [git.commit(from).tree, git.commit(to).tree];
  const key = trees.join();
  const files =
    diffs.get(key) ?? parse(await git.run(["diff-tree", "-r", "-M", "-z", "--raw", "-p", ...trees]));
  diffs.set(key, files);
  return files;
}

export async function unifiedDiff(git: GitRepository, from: string, to: string): Promise<Buffer> {
  return git.run(["diff-tree", "-r", "-M", "-p", from, to]);
}

function parse(output: Buffer): ChangedFile[] {
  const [summary = "", patches = ""] = output.toString().split("\0\0");
  const fields = summary.split("\0").filter(Boolean);
  const sections = patches.split(/^diff --git .*\n/m).slice(1);
  const files: ChangedFile[] = [];
  while (fields.length > 0) {
    const [, , oldSha = "", newSha = "", score = ""] = (fields.shift() ?? "").split(" ");
    const letter = score.charAt(0);
    const previous_filename = letter === "R" ? fields.shift() : undefined;
    // Git prints a change of type as a deletion and an addition.
    const hunks = sections
      .splice(0, letter === "T" ? 2 : 1)
      .map((section) => /^@@ .*/ms.exec(section)?.[0] ?? "");
    const patch = hunks.join("").replace(/\n$/, "");
    const count = (sign: string) => patch.split("\n").filter((line) => line.startsWith(sign)).length;
    files.push({
      sha: letter === "D" ? oldSha : newSha,
      filename: fields.shift() ?? "",
      previous_filename,
      status: STATUS[letter] ?? "modified",
      additions: count("+"),
      deletions: count("-"),
      changes: count("+") + count("-"),
      patch: patch || undefined,
    });
  }
  return files;
}
