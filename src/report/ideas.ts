import type { Candidate } from "../core/ledger.ts";
import { fenced, listSome, shortSha } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import { bullets, code, link, personaNames, text } from "./markdown.ts";

/** The one line to read for someone who reads no further. */
export function describeBest(ideas: Candidate[], canApply: boolean): string[] {
  const [best] = ranked(ideas);
  if (!best || !canApply) return [];
  const caution = best.caveats.length > 0 ? "Mind the ⚠️ below, then comment" : "Comment";
  return [
    `**${text(best.title.replace(/[.\s]+$/, ""))}**: it passed CI. ${caution} \`/lateral apply ${best.number}\` to commit it.`,
  ];
}

/** Verified ideas, grouped by the files they change, best first. Only the first `diffs` of them show their diff. */
export function describeIdeas(
  ideas: Candidate[],
  diffs: number,
  options: { stale: boolean; canApply: boolean },
): string[] {
  const best = ranked(ideas);
  const groups = Map.groupBy(best, ({ paths }) => paths.join("\n"));
  return [...groups.values()].flatMap((group) => [
    ...(best.length > 1 ? [filesHeading(group[0]?.paths ?? [])] : []),
    ...group.flatMap((idea) => {
      const shown = best.indexOf(idea) < diffs;
      return shown
        ? describeIdea(idea, options)
        : [`${heading(idea)} · ${evidence(idea)} · ${howToGet(idea, options)}`];
    }),
  ]);
}

function filesHeading(paths: string[]): string {
  const files = paths.map((path) => code(path, 100));
  return `#### In ${listSome(files, 4)}`;
}

function describeIdea(idea: Candidate, { stale, canApply }: { stale: boolean; canApply: boolean }): string[] {
  const assumption = idea.assumption ? `<br>*Assumption dropped:* ${text(idea.assumption)}` : "";
  const command = canApply ? `comment \`/lateral apply ${idea.number}\`, or ` : "";
  const facts = [
    `${stale ? "" : "✅ "}${evidence(idea)}`,
    ...idea.caveats.map((caveat) => `⚠️ ${text(caveat)}`),
    ...(stale ? [] : [`To take it, ${command}save the diff and run \`git apply\` on it.`]),
  ];
  return [
    heading(idea),
    `${text(idea.diagnosis)}${assumption}`,
    fenced(idea.patch ?? "", "diff"),
    bullets(facts),
  ];
}

export function heading(idea: Candidate): string {
  return `**${idea.number}. ${text(idea.title)}** · ${personaNames(idea.personas)}`;
}

export function evidence({ passes, verdict, head, tree, baseBranch }: Candidate): string {
  const passed = `Passed ${verdict?.url ? "CI " : ""}${passes === 2 ? "twice" : `${passes} times`}`;
  const merge = tree.merged ? ` merged with ${code(baseBranch, 60)} at ${code(shortSha(tree.base))}` : "";
  return `${link(passed, verdict?.url ?? null)} on ${code(shortSha(head))}${merge}.`;
}

function howToGet(idea: Candidate, { stale, canApply }: { stale: boolean; canApply: boolean }): string {
  const caveats = idea.caveats.map((caveat) => ` ⚠️ ${text(caveat, 200)}`).join("");
  const command = canApply && !stale ? ` \`/lateral apply ${idea.number}\` commits it.` : "";
  return `The diff does not fit in this comment.${command}${caveats}`;
}
