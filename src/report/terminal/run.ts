import type { RunResult, Suggestion } from "../../core/results.ts";
import { plural, unique } from "../../core/text.ts";
import { DECISION_HEADING } from "../grounds.ts";
import { describeEvent } from "../progress.ts";
import { VERDICT_WORDS } from "../round.ts";
import { groundsLines } from "./gate.ts";
import { type Paint, printable, section } from "./style.ts";

/** What was found, then what to do next. The failure was shown when it was seen. */
export function runView(result: RunResult, paint: Paint): string {
  const { directive, reason, suggestions, attempts, usage } = result;
  if (directive === "CONVERGE")
    return paint("green", "The command passes already, so there is nothing to fix.");

  const list = (heading: string, items: string[]): string[] =>
    section(
      heading,
      unique(items).map((item) => `- ${item}`),
      paint,
    );
  const fixes = suggestions.filter(({ basis }) => basis !== "changed-tests").length;
  const headline =
    fixes > 0
      ? paint("green", `Found ${plural(fixes, "verified fix", "verified fixes")}.`)
      : `${paint("red", "Found no verified fix.")} ${printable(reason)}`;
  const views = suggestions.map((suggestion, index) => suggestionView(suggestion, index + 1, paint));
  const questions = attempts.flatMap(({ questions }) => questions);
  const tokens = plural(usage.inputTokens + usage.outputTokens, "token");
  const asked =
    usage.requests > 0 ? ` The model got ${plural(usage.requests, "request")}, for ${tokens}.` : "";
  return [
    `\n${headline}`,
    ...(fixes < views.length ? views.toSpliced(fixes, 0, paint("yellow", DECISION_HEADING)) : views),
    ...list("What Lateral found out", news(result)),
    ...list("Open questions (from the model, not verified)", questions),
    ...list("Tried and turned down", turnedDown(result)),
    ...list("Warnings", result.warnings),
    ...list("What to do next", nextSteps(result)),
    paint("dim", `The command ran ${plural(usage.runs, "time")}.${asked}`),
  ].join("\n\n");
}

/** Leaves out what found nothing amiss, and what an experiment's own suggestion says already. */
function news({ findings, suggestions, attempts }: RunResult): string[] {
  const isSaid = (persona: string): boolean =>
    suggestions.some(
      ({ personas, title }) =>
        personas.includes(persona) &&
        !attempts.some((one) => one.persona === persona && one.detail === title),
    );
  return findings.filter(({ notable, persona }) => notable && !isSaid(persona)).map(({ text }) => text);
}

function turnedDown({ discarded, attempts }: RunResult): string[] {
  const silent = attempts.filter(({ outcome }) => outcome !== "proposed" && outcome !== "unusable");
  return [
    ...discarded.map(({ title, verdict, reason }) => `${title} (${VERDICT_WORDS[verdict]}): ${reason}`),
    ...silent.flatMap((attempt) => describeEvent({ type: "attempt", ...attempt }) ?? []),
  ];
}

function nextSteps({ suggestions, model, attempts }: RunResult): string[] {
  const [best] = suggestions;
  const more =
    model === null
      ? "No model is set, so only fixes that need none were tried. Set OPENAI_API_KEY, or OPENAI_BASE_URL and LATERAL_MODEL, to have a model look for one."
      : unique(attempts.map(({ persona }) => persona)).length > 1
        ? "Run it again with --hint, to tell the model what you know."
        : "Run it again with --persona all for five different approaches, or with --hint to tell the model what you know.";
  if (!best) return [more];
  return [
    "Your files have not changed. To take a fix, save its diff in a file and run `git apply FILE` at the root of the repository.",
    ...(best.caveats.length > 0 && model === null ? [more] : []),
  ];
}

function suggestionView(suggestion: Suggestion, number: number, paint: Paint): string {
  const { title, diagnosis, patch } = suggestion;
  const diff = printable(patch)
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      if (/^(?:diff |\+\+\+ |--- |@@)/.test(line)) return paint("dim", line);
      return line.startsWith("+") ? paint("green", line) : line.startsWith("-") ? paint("red", line) : line;
    });
  const heading = paint("bold", `${number}. ${printable(title)}`);
  return [heading, printable(diagnosis), ...groundsLines(suggestion, paint), "", ...diff].join("\n");
}
