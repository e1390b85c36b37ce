import { fenced, listSome, shortSha } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import type { CandidateEntry } from "../triage/ledger.ts";
import { bullets, code, link, personaNames, text } from "./markdown.ts";

/** The one line to read for someone who reads no further. */
export function describeBest(suggestions: CandidateEntry[], canApply: boolean): string[] {
  const [best] = ranked(suggestions);
  if (!best || !canApply) return [];
  const caution = best.caveats.length > 0 ? "Mind the ⚠️ below, then comment" : "Comment";
  return [
    `**${text(best.title.replace(/[.\s]+$/, ""))}**: it passed CI. ${caution} \`/lateral apply ${best.number}\` to commit it.`,
  ];
}

/** Verified suggestions, grouped by the files they change, best first. Only the first `diffs` of them show their diff. */
export function describeSuggestions(
  suggestions: CandidateEntry[],
  diffs: number,
  options: { stale: boolean; canApply: boolean },
): string[] {
  const best = ranked(suggestions);
  const groups = Map.groupBy(best, ({ paths }) => paths.join("\n"));
  return [...groups.values()].flatMap((group) => [
    ...(best.length > 1 ? [filesHeading(group[0]?.paths ?? [])] : []),
    ...group.flatMap((suggestion) => {
      const shown = best.indexOf(suggestion) < diffs;
      return shown
        ? describeSuggestion(suggestion, options)
        : [`${heading(suggestion)} · ${evidence(suggestion)} · ${howToGet(suggestion, options)}`];
    }),
  ]);
}

function filesHeading(paths: string[]): string {
  const files = paths.map((path) => code(path, 100));
  return `#### In ${listSome(files, 4)}`;
}

function describeSuggestion(
  suggestion: CandidateEntry,
  { stale, canApply }: { stale: boolean; canApply: boolean },
): string[] {
  const assumption = suggestion.assumption ? `<br>*Assumption dropped:* ${text(suggestion.assumption)}` : "";
  const command = canApply ? `comment \`/lateral apply ${suggestion.number}\`, or ` : "";
  const facts = [
    `${stale ? "" : "✅ "}${evidence(suggestion)}`,
    ...suggestion.caveats.map((caveat) => `⚠️ ${text(caveat)}`),
    ...(stale ? [] : [`To take it, ${command}save the diff and run \`git apply\` on it.`]),
  ];
  return [
    heading(suggestion),
    `${text(suggestion.diagnosis)}${assumption}`,
    fenced(suggestion.patch ?? "", "diff"),
    bullets(facts),
  ];
}

export function heading(suggestion: CandidateEntry): string {
  return `**${suggestion.number}. ${text(suggestion.title)}** · ${personaNames(suggestion.personas)}`;
}

export function evidence({ passes, verdict, head, tree, baseBranch }: CandidateEntry): string {
  const passed = `Passed ${verdict?.url ? "CI " : ""}${passes === 2 ? "twice" : `${passes} times`}`;
  const merge = tree.merged ? ` merged with ${code(baseBranch, 60)} at ${code(shortSha(tree.base))}` : "";
  return `${link(passed, verdict?.url ?? null)} on ${code(shortSha(head))}${merge}.`;
}

function howToGet(
  suggestion: CandidateEntry,
  { stale, canApply }: { stale: boolean; canApply: boolean },
): string {
  const caveats = suggestion.caveats.map((caveat) => ` ⚠️ ${text(caveat, 200)}`).join("");
  const command = canApply && !stale ? ` \`/lateral apply ${suggestion.number}\` commits it.` : "";
  return `The diff does not fit in this comment.${command}${caveats}`;
}
