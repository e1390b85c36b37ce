import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { z } from "zod";
import { unique } from "../core/text.ts";

const MOST_LINKS = 40;

export function orNull<T>(attempt: () => T): T | null {
  try {
    return attempt();
  } catch {
    return null;
  }
}

/** Does not follow a symbolic link. */
export function statOf(path: string | Buffer): Stats | null {
  return orNull(() => lstatSync(path, { throwIfNoEntry: false })) ?? null;
}

/** Null for anything but a plain file that is reached through no link: a command's links may lead anywhere. */
export function plainFileIn(folder: string, path: string): Stats | null {
  const isDirect = foldersAbove(path).every((at) => statOf(join(folder, at))?.isDirectory());
  const stats = isDirect ? statOf(join(folder, path)) : null;
  return stats?.isFile() ? stats : null;
}

export function realPathOf(path: string): string | null {
  return orNull(() => realpathSync.native(path));
}

export function targetOf(link: string): string {
  return resolve(dirname(link), readlinkSync(link));
}

/** The symbolic links that an absolute path leads through, first to last. */
export function linksOn(path: string, most: number = MOST_LINKS): string[] {
  const link = [...foldersAbove(path), path].find((at) => statOf(at)?.isSymbolicLink());
  if (link === undefined || most === 0) return [];
  return [link, ...linksOn(join(targetOf(link), path.slice(link.length)), most - 1)];
}

export function textOf(path: string): string | null {
  const real = realPathOf(path);
  return real !== null && statOf(real)?.isFile() ? orNull(() => readFileSync(real, "utf8")) : null;
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? (orNull(() => readdirSync(folder)) ?? []) : [];
}

/** Replaces whatever is at the path, and never writes through a link there. */
export function putFile(path: string, content: string | Uint8Array, executable = false): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true, recursive: true });
  writeFileSync(path, content, { mode: executable ? 0o755 : 0o644 });
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Replaces a folder's path wherever a text names it, but not where it is part of another path. */
export function repoint(text: string, from: string, to: string): string {
  if (!text.includes(from)) return text;
  const mention = new RegExp(`(?<=^|[^\\w.~-]|-[IL])${RegExp.escape(from)}(?![\\w.~+@-])`, "g");
  return text.replace(mention, () => to);
}

/** The real paths of those that are absolute and exist. */
export function existing(paths: (string | undefined)[]): string[] {
  return unique(paths.flatMap((path) => (path?.startsWith("/") ? (realPathOf(path) ?? []) : [])));
}

export function readJson<T>(path: string, schema: z.ZodType<T>): T | null {
  return orNull(() => schema.parse(JSON.parse(textOf(path) ?? "")));
}
