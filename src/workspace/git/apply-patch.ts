import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { blobId } from "../../core/patch-binary.ts";
import { putFile } from "../files.ts";
import { remove } from "../scratch.ts";
import { changeBetween, storedVersion, versionIn } from "./file-change.ts";
import { complaint, records } from "./git.ts";
import { isAllCrlf, withCrlf, withLf } from "./line-ends.ts";
import { obstacleAt } from "./obstacles.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Listing, MODE, type Store } from "./store.ts";
import { commitsIn, patchText, pathsOf, placeOf, type Section, targetOf } from "./supplied-patch.ts";

export type PatchResult =
  | { kind: "changes"; changes: FileChange[] }
  | { kind: "forbidden"; reason: string }
  | { kind: "invalid"; reason: string };

/** Lets `git apply` work on copies of the files that the patch names. */
export async function changesFromPatch(
  store: Store,
  snapshot: Snapshot,
  subfolder: string,
  patch: Uint8Array,
): Promise<PatchResult> {
  const text = patchText(patch);
  if (text.trim() === "") return invalid("the patch is empty. Save the output of 'git diff' in it.");
  const commits = commitsIn(text);
  // Git would drop the first part of such a path, and quietly patch another file.
  const outside = commits
    .flat()
    .map(targetOf)
    .find((name) => /^(?:\.\.)?\//.test(name));
  if (outside !== undefined) return { kind: "forbidden", reason: `${outside} is outside the repository` };

  const listing = await store.list(snapshot.head);
  const place = placeOf(commits.flat(), subfolder, listing);
  const copies = mkdtempSync(join(store.scratch, "patch-"));
  const git = store.writer.with({ cwd: copies, env: { GIT_WORK_TREE: copies } });
  const gitApply = (input: string, ...flags: string[]) =>
    git.attempt(
      ["apply", "--whitespace=nowarn", `-p${place.strip}`, `--directory=${place.folder}`, ...flags],
      Buffer.from(input, "latin1"),
    );
  try {
    // What may be written is judged by git's own reading of the names.
    const [forward, backward, summary] = await Promise.all([
      gitApply(text, "--numstat", "-z"),
      gitApply(text, "--numstat", "-z", "-R"),
      gitApply(text, "--summary"),
    ]);
    const counted = [...records(forward.stdout), ...records(backward.stdout)];
    const paths = new Set(counted.map((line) => line.replace(/^\S+\t\S+\t/, "")));
    if (!forward.ok || paths.size === 0) {
      const cause = /No valid patches|unrecognized input|^$/.test(forward.stderr)
        ? ""
        : ` (${complaint(forward.stderr)})`;
      return invalid(
        `it is not a patch${cause}. Pass a unified diff in UTF-8, such as the output of 'git diff'.`,
      );
    }
    const reason =
      (await forbiddenPath([...paths], listing, snapshot)) ?? specialFile(summary.stdout.toString());
    if (reason !== null) return { kind: "forbidden", reason };

    const blobs = await store.blobs([...paths].flatMap((path) => listing.entries.get(path)?.sha ?? []));
    const files = [...paths].map((path) => ({
      path,
      before: storedVersion(listing.entries.get(path), blobs),
    }));
    for (const { path, before } of files)
      if (before) putFile(join(copies, path), before.bytes, before.executable);
    const convert = (path: string, lineEnds: (bytes: Buffer) => Buffer): void => {
      const version = versionIn(copies, path);
      if (version) putFile(join(copies, path), lineEnds(version.bytes), version.executable);
    };

    // Given several commits at once, git brings back a file that one of them edits and a later one removes.
    for (const sections of commits) {
      const matched = sections.map((section) =>
        matchLineEnds(
          section,
          pathsOf(section, place).filter((path) => paths.has(path)),
          copies,
        ),
      );
      const crlfPaths = matched.flatMap((section) => section.crlfPaths);
      for (const path of crlfPaths) convert(path, withLf);
      const applied = await gitApply(matched.map((section) => section.text).join(""));
      if (!applied.ok)
        return invalid(
          `the patch does not apply to the working tree (${complaint(applied.stderr)}). Make it again from the files as they are now.`,
        );
      for (const path of crlfPaths) convert(path, withCrlf);
    }
    const changes = files.flatMap(({ path, before }) => changeBetween(path, before, versionIn(copies, path)));
    return changes.length > 0
      ? { kind: "changes", changes }
      : invalid("the patch changes nothing. Pass one that does.");
  } finally {
    await remove(copies);
  }
}

/** Where a section and its file differ in line ends, both are patched with LF, and `crlfPaths` get CRLF back. */
function matchLineEnds(
  { header, body, blob }: Section,
  paths: string[],
  copies: string,
): { text: string; crlfPaths: string[] } {
  const [old] = paths.flatMap((path) => versionIn(copies, path)?.bytes ?? []);
  const expectsCrlf = /\n[ -][^\n]*\r\n/.test(body);
  if (old && expectsCrlf && !old.includes("\r"))
    return { text: header + body.replaceAll("\r\n", "\n"), crlfPaths: [] };
  const expectsLf = body.startsWith("@@ ") ? !expectsCrlf : old && blob === blobId(withLf(old));
  return { text: header + body, crlfPaths: old && expectsLf && isAllCrlf(old) ? paths : [] };
}

/** Why a patch may not write to one of these paths, starting with that path; null if it may. */
async function forbiddenPath(paths: string[], listing: Listing, snapshot: Snapshot): Promise<string | null> {
  for (const path of paths) {
    const obstacle = obstacleAt(path, listing);
    if (obstacle !== null) return `${path} ${obstacle}`;
  }
  const [ignored] = await snapshot.ignored(paths.filter((path) => !listing.entries.has(path)));
  return ignored === undefined ? null : `${ignored} is ignored by git, so it cannot be part of a commit`;
}

function specialFile(summary: string): string | null {
  const [, mode, path] = /^ (?:create mode|mode change \d+ =>) (1[26]\d{4}) (.*)$/m.exec(summary) ?? [];
  return mode === undefined
    ? null
    : `${path} would become ${mode === MODE.submodule ? "a submodule" : "a symbolic link"}`;
}

function invalid(reason: string): PatchResult {
  return { kind: "invalid", reason };
}
