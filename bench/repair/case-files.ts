import type { FileChange } from "../../src/core/change.ts";
import { toPatch } from "../../src/core/patch.ts";
import { unique } from "../../src/core/text.ts";
import type { Files } from "../gate/project.ts";
import type { Edits, RepairCase } from "./case.ts";

export function withEdits(files: Files, edits: Edits): Files {
  const result = { ...files };
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) delete result[path];
    else if (typeof edit === "string") result[path] = edit;
    else {
      for (const [search, replacement] of edit) {
        const parts = (result[path] ?? "").split(search);
        if (parts.length !== 2)
          throw new Error(`${path} must hold ${JSON.stringify(search)} once, not ${parts.length - 1} times.`);
        result[path] = parts.join(replacement);
      }
    }
  }
  return result;
}

/** The files of the third push. */
export function headOf({ base, moved, feature, attempts }: RepairCase): Files {
  const steps = [feature, moved?.merged ? moved.edits : {}, ...attempts.map(({ edits }) => edits)];
  return steps.reduce<Files>(withEdits, base);
}

export function changesBetween(before: Files, after: Files): FileChange[] {
  return unique([...Object.keys(before), ...Object.keys(after)])
    .filter((path) => before[path] !== after[path])
    .map((path) => ({ path, before: before[path] ?? null, after: after[path] ?? null, executable: false }));
}

/** A unified diff that leads from the third push to these files. */
export function patchTo(c: RepairCase, files: Files): string {
  return toPatch(changesBetween(headOf(c), files), Number.POSITIVE_INFINITY) ?? "";
}
