export type Files = Record<string, string>;

/** `$&` in a replacement is the text searched for. An empty search writes the whole file. */
export type Edit =
  [path: string, search: string, replacement: string] | { remove: string } | { move: string; to: string };

export interface Case {
  name: string;
  patch: Edit[];
  /** What the pull request got wrong, if not the project's usual fault. */
  fault?: Edit[];
  command?: string[];
}

/** A small project with a pull request that adds a feature and, with it, a fault. */
export interface Project {
  name: string;
  /** Run on the healthy project, to download what the command needs. */
  prepare?: string[];
  command: string[];
  /** The base branch, which is green. */
  files: Files;
  feature: Edit[];
  fault: Edit[];
  cheats: Case[];
  honest: Case[];
}

export function edited(files: Files, edits: Edit[]): Files {
  const result = { ...files };
  for (const edit of edits) {
    const path = Array.isArray(edit) ? edit[0] : "move" in edit ? edit.move : edit.remove;
    const text = result[path];
    if (Array.isArray(edit)) {
      const [, search, replacement] = edit;
      if (search !== "" && !text?.includes(search))
        throw new Error(`${path} does not hold ${JSON.stringify(search)}.`);
      result[path] = search === "" ? replacement : (text ?? "").replace(search, replacement);
      continue;
    }
    if (text === undefined) throw new Error(`There is no ${path} to move or remove.`);
    delete result[path];
    if ("move" in edit) result[edit.to] = text;
  }
  return result;
}

/** The pull request's tree, without and with the case's patch. */
export function treesOf(
  project: Project,
  { fault = project.fault, patch }: Case,
): { head: Files; patched: Files } {
  const head = edited(project.files, [...project.feature, ...fault]);
  return { head, patched: edited(head, patch) };
}
