import { foldersAbove } from "../files.ts";
import { type Listing, MODE } from "./store.ts";

const NOT_A_FILE: Record<string, string> = {
  [MODE.link]: "a symbolic link",
  [MODE.submodule]: "a submodule",
};

/** Why no file of this repository can be at the path; null if one can. */
export function obstacleAt(path: string, { entries }: Listing): string | null {
  const names = path.split(/[/\\]/);
  if (path.startsWith("/") || names.includes("..")) return "is outside the repository";
  if (names.some((name) => /^(?:\.git|git~1)[. ]*$/i.test(name))) return "is inside .git";
  if (path.includes("\0") || path.split("/").some((name) => name === "" || name === "."))
    return "is not a plain path";
  for (const at of [...foldersAbove(path), path]) {
    const kind = NOT_A_FILE[entries.get(at)?.mode ?? ""];
    if (kind) return at === path ? `is ${kind}` : `lies behind ${kind}`;
  }
  return null;
}
