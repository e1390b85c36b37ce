import type { Config } from "../core/config.ts";
import { plural } from "../core/text.ts";
import { WORKFLOW_FOLDER } from "../platforms/github/setup/workflows.ts";
import type { Facts } from "../triage/plan.ts";
import { automaticFingerprints, spent } from "../triage/rounds.ts";
import { bullets, code, personaNames, text } from "./markdown.ts";
import { costOf } from "./round.ts";

/** The answer to the latest command. It goes once the head moves on. */
export function describeNotice(facts: Facts, config: Config): string[] {
  const { notice } = facts.ledger;
  // The answer to `apply` is about the commit that it made, and stays until CI has a word on that.
  if (!notice || (notice.head !== facts.pullRequest.head && notice.kind !== "applied")) return [];
  if (notice.kind === "help") return help(facts);
  if (notice.kind === "status") return ["**Status**", bullets(status(facts, config))];
  return notice.text === "" ? [] : [`> ${text(notice.text)}`];
}

function help({ personas }: Facts): string[] {
  return [
    "**Commands**, for people with write access",
    bullets([
      "`/lateral` asks the best-fit persona that has not tried yet.",
      "`/lateral all` asks every persona, and `/lateral hacker architect` those named. Words after the names are a hint.",
      "`/lateral apply N` commits verified idea N to the branch.",
      "`/lateral status` shows the set-up and what has been spent.",
      "`/lateral off` and `/lateral on` switch Lateral for this pull request.",
    ]),
    "**Personas**",
    bullets(personas.map(({ name, summary }) => `${personaNames([name])}: ${text(summary)}`)),
  ];
}

function status(facts: Facts, config: Config): string[] {
  const { ledger, model } = facts;
  const automatic = ledger.replacesLost
    ? "none left, as the earlier comment was lost"
    : `${automaticFingerprints(ledger).length} of ${config.limits.automaticRounds} used`;
  return [
    `Mode: ${code(config.mode)}. Automatic rounds: ${automatic}.`,
    model === null
      ? "Model: none, so only the experiments run. Set `OPENAI_API_KEY`, or `OPENAI_BASE_URL` and `LATERAL_MODEL`, where Lateral runs."
      : `Model: ${code(model, 100)}.`,
    ...gateStatus(facts, config),
    `Spent: ${costOf(spent(ledger))}. The limit is ${plural(config.limits.tokensPerPullRequest, "token")}.`,
  ];
}

function gateStatus({ gate }: Facts, config: Config): string[] {
  const file = code(
    config.gate === "dispatch" ? "gate: dispatch" : `${WORKFLOW_FOLDER}/${config.gateWorkflow}`,
  );
  if (gate === null) return [];
  if (gate.state === "missing") {
    return [
      `Gate: none. Add ${file} on the default branch: a copy of your CI jobs with no secrets. \`lateral init\` writes it.`,
    ];
  }
  if (gate.state === "unsafe")
    return gate.problems.slice(0, 10).map((problem) => `Gate: ${file} cannot be used. ${text(problem)}`);
  return [
    `Gate: ${file} is ready.`,
    ...gate.unsafeForStrangers
      .slice(0, 10)
      .map((problem) => `It will not run code from forks or Dependabot. ${text(problem)}`),
  ];
}
