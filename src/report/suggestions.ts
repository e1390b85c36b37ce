import type { Expectation } from "../core/results.ts";
import { isPlainFix } from "../core/round.ts";
import { fenced, listSome, shortSha } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import type { CandidateEntry } from "../triage/ledger.ts";
import { DECISION_HEADING, groundsOf, restsOn } from "./grounds.ts";
import { bullets, code, link, personaNames, text } from "./markdown.ts";

const DECISION_NOTE =
  "This is not a fix. CI passes only if the tests expect the values below. Take it if the new behaviour is the one that you intend.";

/** The one line to read for someone who reads no further. */
export function describeBest(suggestions: CandidateEntry[], canApply: boolean): string[] {
  const [best] = ranked(suggestions.filter(isPlainFix));
  if (!best || !canApply) return [];
  const caution = best.caveats.length > 0 ? "Mind the ⚠️ below, then comment" : "Comment";
  return [
    `**${text(best.title.replace(/[.\s]+$/, ""))}**: it passed CI. ${caution} \`/lateral apply ${best.number}\` to commit it.`,
  ];
}

/** Fixes, grouped by the files they change, and then the decisions. Only the best `diffs` of them show their diff. */
export function describeSuggestions(
  suggestions: CandidateEntry[],
  diffs: number,
  options: { stale: boolean; canApply: boolean },
): string[] {
  const best = ranked(suggestions);
  const describe = (suggestion: CandidateEntry): string[] =>
    best.indexOf(suggestion) < diffs
      ? describeSuggestion(suggestion, options)
      : [`${heading(suggestion)} · ${evidence(suggestion)} · ${howToGet(suggestion, options)}`];
  const fixes = best.filter(isPlainFix);
  const decisions = best.filter((one) => !isPlainFix(one));
  return [
    ...[...Map.groupBy(fixes, ({ paths }) => paths.join("\n")).values()].flatMap((group) => [
      ...(fixes.length > 1 ? [filesHeading(group[0]?.paths ?? [])] : []),
      ...group.flatMap(describe),
    ]),
    ...(decisions.length > 0
      ? [`#### ${DECISION_HEADING}`, DECISION_NOTE, ...decisions.flatMap(describe)]
      : []),
  ];
}

/** A table cell holds one line, so a longer value is shown from where it starts to differ. The diff has all of it. */
function expectationsTable(expectations: Expectation[]): string[] {
  const rows = expectations.map(({ path, line, before, after }) => {
    const same = [...before].findIndex((character, at) => character !== [...after][at]);
    const from = Math.max(0, (same === -1 ? before.length : same) - 40);
    const cell = (value: string): string =>
      code(from > 0 ? `…${[...value].slice(from).join("")}` : value, 160);
    return `| ${code(`${path}:${line}`, 100)} | ${cell(before)} | ${cell(after)} |`;
  });
  return rows.length > 0
    ? [["| Where | Expected before | Expected after |", "|---|---|---|", ...rows].join("\n")]
    : [];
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
    `${stale || !isPlainFix(suggestion) ? "" : "✅ "}${evidence(suggestion)}`,
    ...restsOn(groundsOf(suggestion)),
    ...suggestion.caveats.map((caveat) => `⚠️ ${text(caveat)}`),
    ...(stale ? [] : [`To take it, ${command}save the diff and run \`git apply\` on it.`]),
  ];
  return [
    heading(suggestion),
    `${text(suggestion.diagnosis)}${assumption}`,
    ...expectationsTable(suggestion.expectations ?? []),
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
