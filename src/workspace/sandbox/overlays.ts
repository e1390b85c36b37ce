import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../core/text.ts";
import { statOf } from "../files.ts";
import { findProgram } from "../process/programs.ts";
import { HELPER_ENV } from "../scratch.ts";

export interface Overlay {
  at: string;
  /** Lowest first. */
  lower: string[];
  /** Where writes go, and the kernel's work folder. Without them, writes stay in memory until the run ends. */
  upper?: [folder: string, work: string];
}

/** An overlay, or bubblewrap's options for any other mount. */
export type Mount = Overlay | string[];

/** Gives the words that start bubblewrap, and its options for the mounts. */
export type Mounter = (mounts: Mount[]) => { bwrap: string[]; options: string[] };

/** Bubblewrap has overlays of its own since 0.11. */
export function byBubblewrap(bwrap: string): Mounter {
  return (mounts) => ({
    bwrap: [bwrap],
    options: mounts.flatMap((mount) => {
      if (Array.isArray(mount)) return mount;
      const { at, lower, upper } = mount;
      const sources = lower.flatMap((folder) => ["--overlay-src", folder]);
      return [...sources, ...(upper ? ["--overlay", ...upper] : ["--tmp-overlay"]), at];
    }),
  });
}

/**
 * For an older bubblewrap, `mount` makes the overlays in a namespace around it, which any user may do since
 * Linux 5.11. The layers are named through links in `stage`, so no path needs quoting.
 */
export function byUnshare(bwrap: string, stage: string, env: NodeJS.ProcessEnv): Mounter | null {
  const unshare = findProgram("unshare", "/", env);
  if (unshare === null) return null;
  mkdirSync(join(stage, "run"), { recursive: true });
  function nameOf(folder: string): string {
    const name = shortHash(folder);
    if (!statOf(join(stage, name))) symlinkSync(folder, join(stage, name));
    return name;
  }
  // The namespace makes the user root, and the command is to be the user again.
  const user = ["--unshare-user", "--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];

  return (mounts) => {
    const folders = ["run"];
    const steps: string[] = [];
    const options = mounts.flatMap((mount, index) => {
      if (Array.isArray(mount)) return mount;
      const [merged, ...inMemory] = [`run/${index}`, `run/upper${index}`, `run/work${index}`] as const;
      const [upper, work] = mount.upper?.map(nameOf) ?? inMemory;
      const lower = mount.lower.map(nameOf).reverse().join(":");
      folders.push(merged, ...inMemory);
      steps.push(
        `mount -nt overlay -o userxattr,lowerdir=${lower},upperdir=${upper},workdir=${work} overlay ${merged}`,
      );
      return ["--bind", join(stage, merged), mount.at];
    });
    const script = [
      'PATH=$1; cd "$2"; shift 2',
      "mount -nt tmpfs tmpfs run",
      `mkdir -p ${folders.join(" ")}`,
      ...steps,
      'exec env -i "$@"',
    ].join("\n");
    const shell = ["/bin/sh", "-ec", script, "sh", HELPER_ENV.PATH ?? "", stage];
    return { bwrap: [unshare, "--map-root-user", "--mount", ...shell, bwrap, ...user], options };
  };
}
