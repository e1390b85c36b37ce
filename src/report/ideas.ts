import type { Candidate } from "../core/ledger.ts";
import { fenced, listSome, shortSha } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import { bullets, code, link, personaNames, text } from "./markdown.ts";

/** Verified ideas, grouped by the files they change, best first. Only the first `diffs` of them show their diff. */
export function describeIdeas(
  ideas: Candidate[],
  diffs: number,
  options: { stale: boolean; canApply: boolean },
): string[] {
  const best = ranked(ideas);
  const groups = Map.groupBy(best, ({ paths }) => paths.join("\n"));
  return [...groups.values()].flatMap((group) => [
    `#### In ${listSome(
      (group[0]?.paths ?? []).map((path) => code(path, 100)),
      4,
    )}`,
    ...group.flatMap((idea) => {
      const shown = best.indexOf(idea) < diffs;
      return shown
        ? describeIdea(idea, options)
        : [`${heading(idea)} · ${evidence(idea)} · ${howToGet(idea, options)}`];
    }),
  ]);
}

function describeIdea(idea: Candidate, { stale, canApply }: { stale: boolean; canApply: boolean }): string[] {
  const assumption = idea.assumption ? ` *Drops the assumption:* ${text(idea.assumption)}` : "";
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
  const merge = tree.merged ? ` merged with ${code(baseBranch, 60)} at ${code(shortSha(tree.base))}` : "";
  return `${link(`Passed CI ${passes === 2 ? "twice" : `${passes} times`}`, verdict?.url ?? null)} on ${code(shortSha(head))}${merge}.`;
}

function howToGet(idea: Candidate, { stale, canApply }: { stale: boolean; canApply: boolean }): string {
  const caveats = idea.caveats.map((caveat) => ` ⚠️ ${text(caveat, 200)}`).join("");
  const command = canApply && !stale ? ` \`/lateral apply ${idea.number}\` commits it.` : "";
  return `The diff does not fit in this comment.${command}${caveats}`;
}
