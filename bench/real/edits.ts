import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import picomatch from "picomatch";
import type { Edit } from "./case.ts";
import { type Env, succeed } from "./shell.ts";

export interface EditSetting {
  repository: string;
  env: Env;
  /** The release that the repository started from. */
  from: string;
  /** The folder that holds a release's files. */
  release(version: string): string;
}

export function applyEdit(edit: Edit, { repository, env, from, release }: EditSetting): void {
  const at = (path: string): string => join(repository, path);
  switch (edit.do) {
    case "take": {
      const source = release(edit.version);
      const taken = filesIn(source, edit.files);
      if (taken.length === 0) throw new Error(`No file of release ${edit.version} matches '${edit.files}'.`);
      for (const path of filesIn(release(from), edit.files)) rmSync(at(path), { force: true });
      for (const path of taken) cpSync(join(source, path), at(path));
      break;
    }
    case "replace": {
      const parts = readFileSync(at(edit.path), "utf8").split(edit.anchor);
      if (parts.length !== 2)
        throw new Error(
          `'${edit.anchor}' occurs ${parts.length - 1} times in ${edit.path}, and must occur once.`,
        );
      writeFileSync(at(edit.path), parts.join(edit.text));
      break;
    }
    case "write":
      mkdirSync(dirname(at(edit.path)), { recursive: true });
      writeFileSync(at(edit.path), edit.text);
      break;
    case "run":
      succeed(["sh", "-ec", edit.line], repository, env);
  }
}

function filesIn(folder: string, glob: string): string[] {
  const matches = picomatch(glob, { dot: true });
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => matches(path));
}
