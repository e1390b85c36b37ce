import { costOf, OUTCOME_WORDS, VERDICT_WORDS } from "../round.ts";
import type { RunSummary } from "../summary.ts";
import { caveatLines } from "./gate.ts";
import { type Paint, printable } from "./style.ts";

/** The verdict, then the verified patches, then the rest. */
export function runView(summary: RunSummary, paint: Paint): string {
  const { directive, reason, suggestions, findings, attempts, discarded, model, warnings } = summary;
  const succeeded = directive === "CONVERGE" || suggestions.length > 0;
  const headline = `${paint(succeeded ? "green" : "red", directive)}  ${printable(reason)}`;
  if (directive === "CONVERGE") return headline;

  const section = (heading: string, items: string[]): string[] =>
    items.length > 0
      ? [[paint("bold", heading), ...items.map((item) => `  ${printable(item)}`)].join("\n")]
      : [];
  const silent = attempts.filter(({ outcome }) => outcome !== "proposed" && outcome !== "unusable");
  return [
    `\n${headline}`,
    ...suggestions.map((suggestion, index) => suggestionView(suggestion, index + 1, paint)),
    ...section(
      "Findings",
      findings
        .toSorted((a, b) => Number(b.notable) - Number(a.notable))
        .map(({ persona, text }) => `${persona}: ${text}`),
    ),
    ...section(
      "Open questions (from the model, not verified)",
      attempts.flatMap(({ persona, questions }) => questions.map((question) => `${persona}: ${question}`)),
    ),
    ...section("Tried and turned down", [
      ...discarded.map(
        (one) => `${one.title} (${one.personas.join(", ")}), ${VERDICT_WORDS[one.verdict]}: ${one.reason}`,
      ),
      ...silent.map(
        ({ persona, outcome, detail }) =>
          `${persona} ${OUTCOME_WORDS[outcome]}${detail ? `: ${detail}` : "."}`,
      ),
    ]),
    ...section("Warnings", warnings),
    paint(
      "dim",
      `${costOf(summary.usage)}.${model === null ? " No model is set, so no persona was asked: see `lateral run --help`." : ""}`,
    ),
  ].join("\n\n");
}

function suggestionView(
  { title, personas, diagnosis, patch, caveats }: RunSummary["suggestions"][number],
  number: number,
  paint: Paint,
): string {
  const diff = printable(patch)
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      if (/^(?:diff |\+\+\+ |--- |@@)/.test(line)) return paint("dim", line);
      return line.startsWith("+") ? paint("green", line) : line.startsWith("-") ? paint("red", line) : line;
    });
  const heading = `${paint("bold", `${number}. ${printable(title)}`)} (${personas.join(", ")})`;
  return [heading, printable(diagnosis), ...caveatLines(caveats, paint), "", ...diff].join("\n");
}
