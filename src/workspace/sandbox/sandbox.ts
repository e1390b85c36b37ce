import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { oneLine } from "../../core/text.ts";
import type { Materials } from "../checkout.ts";
import type { CopyFolder } from "../copies/copy-folder.ts";
import { OverlayFolder } from "../copies/overlay-folder.ts";
import { isWithin, orNull, putFile, statOf, targetOf, textOf } from "../files.ts";
import { findProgram, isExecutable } from "../process/programs.ts";
import { type Command, FIRST_FILE, type Launch } from "../process/supervise.ts";
import { scrubSettings } from "../secrets.ts";
import { hiddenPathsIn } from "./hidden-paths.ts";
import { borrowedObjects } from "./links.ts";
import { byBubblewrap, byUnshare, type Mount, type Mounter, type Overlay } from "./overlays.ts";
import { type Access, listView, type Needs, shows, type View } from "./view.ts";

const ISOLATION = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"];
const KERNEL = ["--dev", "/dev", "--proc", "/proc"];
/** The user's `.git` is covered by the copy's, so its objects are shown here. */
const OBJECT_MOUNTS = ["/run/lateral/objects", "/run/lateral/snapshot"] as const;
/** Gradle locks its own cache even to read it, but can take dependencies from a second one. */
const GRADLE_MOUNT = "/run/lateral/gradle";
const MAX_COPIED_BYTES = 10_000_000;
const MOST_COPIED_FILES = 100;
const PROBE_MS = 20_000;

export interface Sandbox {
  /** Whether the copy can be an overlay. */
  overlays: boolean;
  objects: string[];
  view: View;
  /** The folders that take writes and forget them. */
  caches: string[];
  /** `layered` take the place of the usual mounts at their paths. */
  launch(copy: Pick<CopyFolder, "mountAt">, command: Command, layered?: Overlay[]): Launch;
  hiddenPathsIn(output: string): string[];
}

/** A string says why there can be no sandbox. */
export async function openSandbox(
  { repository, store }: Materials,
  needs: Needs,
  { scratch, network }: { scratch: string; network: boolean },
): Promise<Sandbox | string> {
  const { root } = needs;
  const bwrap = findProgram("bwrap", "/", needs.env);
  if (bwrap === null) return "bubblewrap (bwrap) is not installed";
  const isolation = (isOnline = network): string[] => [...ISOLATION, ...(isOnline ? ["--share-net"] : [])];
  function problemWith(mounter: Mounter, mounts: Mount[]): Promise<string | null> {
    const {
      bwrap: [program = "", ...words],
      options,
    } = mounter([["--ro-bind", "/", "/"], KERNEL, ...mounts]);
    const args = [...words, ...isolation(), ...options, "/bin/sh", "-c", ":"];
    return promisify(execFile)(program, args, { env: {}, timeout: PROBE_MS }).then(
      () => null,
      (error: Error & { stderr?: string }) => oneLine(error.stderr || error.message, 200),
    );
  }
  const own = byBubblewrap(bwrap);
  const problem = await problemWith(own, []);
  if (problem !== null) return `bubblewrap does not work here (${problem})`;

  const blank = join(scratch, "blank");
  mkdirSync(blank);
  const hasOwnOverlays = (await problemWith(own, [throwaway(blank)])) === null;
  const mounter = (hasOwnOverlays ? null : byUnshare(bwrap, join(scratch, "layers"), needs.env)) ?? own;
  const works = async (mounts: Mount[]): Promise<boolean> => (await problemWith(mounter, mounts)) === null;

  const view = listView({ ...needs, linked: [...needs.linked, ...borrowedObjects(repository.objects)] });
  // Nothing is mounted in the copy, where a command could put a link in the mount's way.
  const shown = [...view].filter(([path]) => !isWithin(root, path));
  const folders = shown.flatMap(([path, access]) =>
    (access === "tool" || access === "work-cache") && statOf(path)?.isDirectory() ? path : [],
  );
  const canOverlay = hasOwnOverlays || (await works([throwaway(blank)]));
  const trial = canOverlay ? await trialOverlay(root, blank, scratch) : null;
  const overlays = trial !== null && (await works([trial]));
  const overlaid = new Set(canOverlay ? folders : []);
  // The kernel refuses some folders, such as those with another mount inside.
  if (canOverlay && !(await works(folders.map(throwaway))))
    for (const folder of folders) if (!(await works([throwaway(folder)]))) overlaid.delete(folder);

  const files: string[] = [];
  function mountOf(path: string, access: Access): Mount {
    if (overlaid.has(path)) return throwaway(path);
    if (access === "empty" || access === "work-cache") return ["--tmpfs", path];
    if (access === "folder") return ["--dir", path];
    if (access === "link") return ["--symlink", targetOf(path), path];
    const content = access === "settings" ? scrubSettings(textOf(path) ?? "", needs.passEnv) : null;
    const copied =
      content ?? (access === "tool" && files.length < MOST_COPIED_FILES ? smallFile(path) : null);
    if (copied === null) return readOnly(path);
    const file = join(scratch, "files", path);
    putFile(file, copied);
    if (shows(view, dirname(path))) return readOnly(file, path);
    return ["--file", `${FIRST_FILE + files.push(file) - 1}`, path];
  }
  const gradle = folders.find((path) => !overlaid.has(path) && statOf(join(path, "modules-2")));
  const mounts: [string, Mount][] = [
    ...shown.map(([path, access]): [string, Mount] => [path, mountOf(path, access)]),
    ["/proc", KERNEL],
    [OBJECT_MOUNTS[0], readOnly(repository.objects, OBJECT_MOUNTS[0])],
    [OBJECT_MOUNTS[1], readOnly(store.objects, OBJECT_MOUNTS[1])],
    [
      GRADLE_MOUNT,
      gradle ? [...readOnly(gradle, GRADLE_MOUNT), "--setenv", "GRADLE_RO_DEP_CACHE", GRADLE_MOUNT] : [],
    ],
  ];
  const inMemory = [
    "/dev",
    ...mounts.flatMap(([path, mount]) => (Array.isArray(mount) && mount[0] === "--tmpfs" ? path : [])),
    // The throwaway overlays all write to one file system.
    ...[...overlaid].slice(0, 1),
  ];
  return {
    overlays,
    objects: [...OBJECT_MOUNTS],
    view,
    caches: [...overlaid],
    hiddenPathsIn: (output) => hiddenPathsIn(output, view, needs),
    launch(copy, { argv, env, folder, network }, layered = []) {
      const usual = mounts.filter(([path]) => !layered.some(({ at }) => at === path));
      const given = layered.map((mount) => [mount.at, mount] as const);
      // A mount must come after those that it lies in.
      const all = [...usual, ...given, [root, copy.mountAt(root)] as const].sort(
        ([a], [b]) => a.length - b.length,
      );
      const { bwrap, options } = (canOverlay ? mounter : own)(all.map(([, mount]) => mount));
      const variables = Object.entries({ ...env, TMPDIR: "/tmp", TMP: "/tmp", TEMP: "/tmp" }).flatMap(
        (pair) => ["--setenv", ...pair],
      );
      const ending = ["--remount-ro", "/", ...variables, "--chdir", join(root, folder)];
      return {
        kind: "sandboxed",
        bwrap,
        argv,
        files,
        inMemory: inMemory.filter((path) => !layered.some(({ at, upper }) => upper && at === path)),
        options: [...isolation(network), ...options, ...ending],
      };
    },
  };
}

async function trialOverlay(root: string, tree: string, scratch: string): Promise<Mount | null> {
  const copy = new OverlayFolder(mkdtempSync(join(scratch, "probe-")), root);
  try {
    await copy.reset({ folder: tree });
    copy.erase(".git");
    return copy.mountAt(root);
  } catch {
    return null;
  }
}

/** A command may well write to a file that it names, such as a report, so it gets a copy. */
function smallFile(path: string): Buffer | null {
  const stats = statOf(path);
  const isSmall = stats?.isFile() && stats.size <= MAX_COPIED_BYTES && !isExecutable(path);
  return isSmall ? orNull(() => readFileSync(path)) : null;
}

/** Writable in memory, and forgotten after the run. */
function throwaway(path: string): Mount {
  return { at: path, lower: [path] };
}

function readOnly(path: string, at: string = path): string[] {
  return ["--ro-bind-try", path, at];
}
