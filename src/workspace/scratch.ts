import { spawn } from "node:child_process";
import { mkdtempSync, readlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../core/setup-error.ts";
import { isWithin, namesIn, realPathOf, statOf } from "./files.ts";

/** The name holds the owner's process namespace and id. */
const SCRATCH_NAME = /^lateral-scratch-(\d+)-(\d+)-\w{6}$/;
const DAY_MS = 86_400_000;
const REMOVAL_WAIT_MS = 10_000;
const SWEEP_WAIT_MS = 2_000;

/** For Lateral's own helpers, which must not hold keys that a command could read from them. */
export const HELPER_ENV: NodeJS.ProcessEnv = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` };

/** Makes a private folder outside the repository, and removes those whose owners were killed. */
export async function makeScratch(root: string): Promise<string> {
  const places = [tmpdir(), "/tmp", "/var/tmp"].map((place) => realPathOf(place) ?? place);
  const parent = places.find((place) => !isWithin(root, place)) ?? tmpdir();
  await Promise.all(
    namesIn(parent)
      .filter((name) => isAbandoned(parent, name))
      .map((name) => removeSoon(join(parent, name), SWEEP_WAIT_MS)),
  );
  try {
    return mkdtempSync(join(parent, `lateral-scratch-${processNamespace()}-${process.pid}-`));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SetupError(`cannot make a folder in '${parent}' (${code}). Set TMPDIR to a writable folder.`);
  }
}

/** Also removes folders without permissions, which overlays and Go's module cache leave. */
export function remove(...paths: string[]): Promise<void> {
  return startRemoval(paths).done;
}

/** A huge folder goes on being removed after this returns, even if Lateral exits. */
export async function removeSoon(path: string, waitMs: number = REMOVAL_WAIT_MS): Promise<void> {
  const { done, letGo } = startRemoval([path]);
  const timer = setTimeout(letGo, waitMs);
  await done;
  clearTimeout(timer);
}

function startRemoval(paths: string[]): { done: Promise<void>; letGo(): void } {
  const script = 'rm -rf "$@" || { find "$@" -type d -exec chmod u+rwx {} \\; ; rm -rf "$@"; }';
  const child = spawn("/bin/sh", ["-c", script, "sh", ...paths], {
    stdio: "ignore",
    detached: true,
    env: HELPER_ENV,
  });
  const { promise: done, resolve } = Promise.withResolvers<void>();
  child.on("error", () => resolve()).on("exit", () => resolve());
  return {
    done,
    letGo() {
      child.unref();
      resolve();
    },
  };
}

function isAbandoned(parent: string, name: string): boolean {
  const [, namespace, pid] = SCRATCH_NAME.exec(name) ?? [];
  const stats = pid === undefined ? null : statOf(join(parent, name));
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) return false;
  // Containers may share a folder, and cannot see each other's processes.
  if (namespace !== processNamespace()) return Date.now() - stats.mtimeMs > DAY_MS;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function processNamespace(): string {
  return statOf("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid").replace(/\D/g, "") : "0";
}
