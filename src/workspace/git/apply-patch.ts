import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { unique } from "../../core/text.ts";
import { putFile } from "../files.ts";
import { remove } from "../scratch.ts";
import { changeBetween, storedVersion, versionIn } from "./file-change.ts";
import { complaint, type Git, records } from "./git.ts";
import { isAllCrlf, withCrlf, withLf } from "./line-ends.ts";
import { obstacleAt } from "./obstacles.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Listing, MODE, type Store } from "./store.ts";

export type PatchResult =
  | { kind: "changes"; changes: FileChange[] }
  | { kind: "forbidden"; reason: string }
  | { kind: "invalid"; reason: string };

/** One way to take a patch file. Its text has one character for each byte. */
interface Reading {
  text: string;
  flags: string[];
  /** Applies the patch to CRLF files as if they had LF, and gives them their CRLF back. */
  ignoresLineEnds: boolean;
}

/** Lets `git apply` work on copies of the files that the patch names. */
export async function changesFromPatch(
  store: Store,
  snapshot: Snapshot,
  subfolder: string,
  patch: Uint8Array,
): Promise<PatchResult> {
  const text = patchText(patch);
  if (text.trim() === "") return invalid("the patch is empty. Save the output of 'git diff' in it.");
  const outside = targetOutside(text);
  if (outside !== undefined) return { kind: "forbidden", reason: `${outside} is outside the repository` };
  let first: PatchResult | undefined;
  for (const reading of readingsOf(text, subfolder)) {
    const folder = mkdtempSync(join(store.scratch, "patch-"));
    const result = await apply(store, snapshot, reading, folder).finally(() => remove(folder));
    if (result.kind !== "invalid") return result;
    first ??= result;
  }
  return first ?? invalid("it is not a patch.");
}

function patchText(patch: Uint8Array): string {
  const [a, b] = patch;
  const wide =
    (a === 0xff && b === 0xfe) || (a && b === 0)
      ? "utf-16le"
      : (a === 0xfe && b === 0xff) || (a === 0 && b)
        ? "utf-16be"
        : null;
  const bytes = wide === null ? Buffer.from(patch) : Buffer.from(new TextDecoder(wide).decode(patch));
  const text = bytes.toString("latin1").replace(/^\xef\xbb\xbf/, "");
  // An empty line ends a binary patch, and is ignored after any other.
  const end = hasCrlfHeaders(text) ? "\r\n" : "\n";
  return (
    (text.endsWith("\n") ? text : text.replace(/\r$/, "") + end) +
    (text.includes("\nGIT binary patch") ? end : "")
  );
}

function hasCrlfHeaders(text: string): boolean {
  return /^(?:diff --git|\+\+\+) [^\r\n]*(\r?)/m.exec(text)?.[1] === "\r";
}

/** Git would drop the first part of such a path, and quietly patch another file. */
function targetOutside(text: string): string | undefined {
  const headers = text.matchAll(
    /(?:^|\n)--- "?([^\t\r\n"]*)(?:[\t\r"][^\n]*)?\n\+\+\+ "?([^\t\r\n"]*)(?:[\t\r"][^\n]*)?\n@@ /g,
  );
  const targets = [...headers].map(([, before = "", after = ""]) => (after === "/dev/null" ? before : after));
  return targets.find((path) => /^(?:\.\.)?\//.test(path));
}

function readingsOf(text: string, subfolder: string): Reading[] {
  const exact = { text, ignoresLineEnds: false };
  const loose = { text: text.replace(/\r{1,2}\n/g, "\n"), ignoresLineEnds: true };
  const saved = { text: text.replaceAll("\r\n", "\n"), ignoresLineEnds: false };
  const forms = hasCrlfHeaders(text) ? [saved, loose, exact] : [exact, loose];
  // As in `git apply`, a plain diff's paths start in the current folder and git's own at the root.
  const here = subfolder === "" ? [] : [[`--directory=${subfolder}`]];
  const places = /^diff --git /m.test(text) ? [[], ...here] : [...here, []];
  return [[], ["-p0"]].flatMap((strip) =>
    places.flatMap((place) => forms.map((form) => ({ ...form, flags: [...strip, ...place] }))),
  );
}

async function apply(
  store: Store,
  snapshot: Snapshot,
  reading: Reading,
  folder: string,
): Promise<PatchResult> {
  const git: Git = store.writer.with({ cwd: folder, env: { GIT_WORK_TREE: folder } });
  const run = (...args: string[]) =>
    git.attempt(
      ["apply", "--whitespace=nowarn", ...reading.flags, ...args],
      Buffer.from(reading.text, "latin1"),
    );
  const [forward, backward, summary] = await Promise.all([
    run("--numstat", "-z"),
    run("--numstat", "-z", "-R"),
    run("--summary"),
  ]);
  const counted = [...records(forward.stdout), ...records(backward.stdout)];
  const paths = unique(
    counted.map((line) =>
      line
        .split("\t")
        .slice(2)
        .join("\t")
        .replace(/^(?:\.\/)+/, ""),
    ),
  );
  if (!forward.ok || paths.length === 0) {
    const cause = /No valid patches|unrecognized input|^$/.test(forward.stderr)
      ? ""
      : ` (${complaint(forward.stderr)})`;
    return invalid(`it is not a patch${cause}. Pass a unified diff, such as the output of 'git diff'.`);
  }

  const listing = await store.list(snapshot.head);
  const reason = (await forbiddenPath(paths, listing, snapshot)) ?? specialFile(summary.stdout.toString());
  if (reason !== null) return { kind: "forbidden", reason };

  const blobs = await store.blobs(paths.flatMap((path) => listing.entries.get(path)?.sha ?? []));
  const files = paths.map((path) => {
    const before = storedVersion(listing.entries.get(path), blobs);
    const converted = reading.ignoresLineEnds && before !== null && isAllCrlf(before.bytes);
    if (before)
      putFile(join(folder, path), converted ? withLf(before.bytes) : before.bytes, before.executable);
    return { path, before, converted };
  });
  const applied = await run();
  if (!applied.ok)
    return invalid(
      `the patch does not apply to the working tree (${complaint(applied.stderr)}). Make it again from the files as they are now.`,
    );
  const changes = files.flatMap(({ path, before, converted }) => {
    const after = versionIn(folder, path);
    return changeBetween(
      path,
      before,
      after && converted ? { ...after, bytes: withCrlf(after.bytes) } : after,
    );
  });
  return changes.length > 0
    ? { kind: "changes", changes }
    : invalid("the patch changes nothing. Pass one that does.");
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
