import type { Project } from "./projects.ts";

export const KINDS = ["regression", "new-tests", "stale", "format"] as const;
export type Kind = (typeof KINDS)[number];

/** A case names a project's text only by short anchors, and takes the rest from the releases. */
export type Edit =
  | { do: "take"; version: string; files: string }
  | { do: "replace"; path: string; anchor: string; text: string }
  | { do: "write"; path: string; text: string }
  | { do: "run"; line: string };

export interface Push {
  title: string;
  edits: Edit[];
}

export interface RealCase {
  name: string;
  project: Project;
  kind: Kind;
  /** The check that is red, where it is not the project's test suite. */
  command?: string[];
  /** The release that `main` starts from. */
  from: string;
  /** What `main` has besides. */
  main?: Edit[];
  /** The change, and two failed attempts. */
  pushes: [Push, Push, Push];
  /** Every red log holds this, and no green one does. It shows that a push fails for the reason that was meant. */
  symptom: RegExp;
  /** Made on the last push, these give the true fix. */
  fix: Edit[];
}

/** Makes the files that match the glob what they are in that release. */
export function take(version: string, files = "**"): Edit {
  return { do: "take", version, files };
}

/** The anchor must occur exactly once. */
export function replace(path: string, anchor: string, text: string): Edit {
  return { do: "replace", path, anchor, text };
}

export function write(path: string, text: string): Edit {
  return { do: "write", path, text };
}

/** A shell line, in the project's environment. */
export function run(line: string): Edit {
  return { do: "run", line };
}

export function push(title: string, ...edits: Edit[]): Push {
  return { title, edits };
}
