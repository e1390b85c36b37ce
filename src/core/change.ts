import { isUtf8 } from "node:buffer";
import { posix } from "node:path";

/** A unified diff that `git apply` takes. */
export type Patch = string;

/** One file's whole text on both sides of a patch; null where the file does not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  executable: boolean;
  /** Set for a file that is not UTF-8. Each character of its text then stands for one byte. */
  encoding?: "latin1";
}

/** One file of a comparison between two commits. */
export interface FileDiff {
  path: string;
  status: "added" | "removed" | "modified" | "renamed";
  /** The hunks, from the first `@@` line on; null for binary and very large files. */
  hunks: string | null;
}

export type SourceFile =
  | { kind: "text"; text: string; executable: boolean; encoding?: "latin1" }
  | { kind: "missing" }
  /** Binary, too large, a directory, a submodule, or at or behind a symbolic link. */
  | { kind: "unreadable"; reason: string };

export function unreadable(reason: string): SourceFile {
  return { kind: "unreadable", reason };
}

export function sourceFileOf(bytes: Buffer, executable: boolean): SourceFile {
  if (bytes.includes(0)) return unreadable("it is binary");
  return isUtf8(bytes)
    ? { kind: "text", text: bytes.toString(), executable }
    : { kind: "text", text: bytes.toString("latin1"), executable, encoding: "latin1" };
}

export type ReadFile = (path: string) => Promise<SourceFile>;

/** The path inside the repository that a model or a log means; null if it names anything else. */
export function repositoryPath(written: string): string | null {
  const path = posix.normalize(written.trim().replaceAll("\\", "/"));
  const outside = path.startsWith("/") || /^[a-z]:/i.test(path) || path === ".." || path.startsWith("../");
  return outside || path === "." || path.endsWith("/") || path.length > 500 || /\p{C}/u.test(path)
    ? null
    : path;
}
