import type { Check, History } from "../core/history.ts";
import { failuresIn } from "../core/history.ts";
import type { Observation } from "./experiment.ts";

/** Does the base branch fail without this pull request? No result is "unknown", never an acquittal. */
export function baseFinding(base: History["base"], failed: Check[]): Observation {
  const finding = (text: string, notable = false): Observation => ({
    text,
    url: base?.url ?? null,
    notable,
  });
  if (!base)
    return finding("The base branch has no result to compare with, so it is unknown whether it fails too.");
  if (base.green) return finding("The base branch passes without this pull request.");
  const own = failuresIn(failed);
  const shared = own.filter(({ id }) => base.failures.includes(id)).length;
  if (shared === 0) return finding("The base branch is red too, but was not seen to fail in this way.");
  return finding(
    shared === own.length
      ? "The base branch fails the same way without this pull request, so no part of the pull request is to blame."
      : `The base branch has ${shared} of these ${own.length} failures without this pull request.`,
    true,
  );
}
