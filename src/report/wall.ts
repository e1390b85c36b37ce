import { CONFIG_PATH, type Config } from "../core/config.ts";
import type { Failure } from "../core/failure.ts";
import { type Check, failedChecks, type Push } from "../core/history.ts";
import { PERSONA_FOLDER } from "../core/persona.ts";
import { listSome, shortSha } from "../core/text.ts";
import type { Tally } from "../triage/pushes.ts";
import type { Hold, RedSituation, Situation } from "../triage/situation.ts";
import { bullets, code, link, text } from "./markdown.ts";

const FAILURES_LISTED = 3;

/** The headline for a pull request that has no round on its head. */
export function situationHeadline(situation: Situation): string {
  switch (situation.kind) {
    case "bad-config":
      return situation.problems.every((problem) => problem.includes(PERSONA_FOLDER))
        ? "a persona file needs fixing"
        : `${code(CONFIG_PATH)} needs fixing`;
    case "base-broken":
      return "the base branch fails the same way";
    case "needs-person":
      return "CI lacks a secret or a permission";
    case "red":
      return situation.stagnation ? "this pull request is at a dead end" : "red, but not at a dead end";
    case "pending":
      return "waiting for CI";
    case "unproven":
      return "nothing is red";
    case "green":
      return "the checks pass";
    case "closed":
      return "this pull request is closed";
    case "off":
      return "off for this pull request";
  }
}

/** Why the pull request stands where it does. */
export function describeSituation(situation: Situation, baseName: string, config: Config): string[] {
  switch (situation.kind) {
    case "bad-config":
      return [
        bullets(situation.problems.slice(0, 10).map((problem) => text(problem))),
        "Lateral starts nothing until the file is corrected on the default branch.",
      ];
    case "base-broken":
      return [
        `${link(`The latest run on ${code(baseName)}`, situation.url)} has the same failures without this pull request. They need fixing there.`,
        failureList(situation.failures),
      ];
    case "needs-person":
      return [
        `${link("The failed job", situation.url)} needs a change to the repository's settings. No push or re-run will fix it.`,
        failureList(situation.failures),
      ];
    case "unproven":
      return [`These checks were red and have not run to a pass: ${text(listSome(situation.checks, 5))}.`];
    case "off":
      return ["Comment `/lateral on` to switch it back on."];
    case "red":
      return describeWall(situation, config);
    default:
      return [];
  }
}

/** What Lateral could not read of the failed checks. */
export function describeUnread(head: Push): string[] {
  const about = (applies: (check: Check) => boolean | undefined, words: string): string[] => {
    const names = failedChecks(head).flatMap((check) => (applies(check) ? [code(check.name, 60)] : []));
    return names.length > 0 ? [`${listSome(names, 3)} ${words}`] : [];
  };
  return [
    ...about(
      ({ elsewhere }) => elsewhere,
      "ran outside GitHub Actions, where Lateral can neither read a log nor start a re-run.",
    ),
    ...about(
      ({ reading }) => reading?.reportCutOff,
      "uploaded a JUnit report that was cut off, so it was not read. Check that the test runner finishes.",
    ),
  ];
}

function describeWall({ streak, stagnation }: RedSituation, config: Config): string[] {
  if (streak.length === 0) return [];
  const verdict = stagnation
    ? [
        `Why this is a dead end (${code(stagnation.pattern)}): ${text(stagnation.reason.replace(/^The/, "the"))}`,
      ]
    : [];
  const rows = streak.slice(-(stagnation?.pushes ?? config.stuckAfter)).map(row);
  return [...verdict, ["| Push | What it tried | What failed |", "|---|---|---|", ...rows].join("\n")];
}

function row({ push, failures, partial }: Tally): string {
  const [first] = failures;
  const others = failures.length - 1;
  const more =
    others > 0 || partial
      ? ` and ${partial ? (others > 0 ? `at least ${others}` : "perhaps") : others} more`
      : "";
  const sha = link(code(shortSha(push.sha)), failedChecks(push)[0]?.url ?? null);
  return `| ${sha} | ${text(push.title, 60)} | ${code(first?.test ?? first?.id ?? "", 70)}${more} |`;
}

function failureList(failures: Failure[]): string {
  const items = failures.slice(0, FAILURES_LISTED).map(({ id, test }) => code(test ?? id, 160));
  const others = failures.length - items.length;
  return bullets(others > 0 ? [...items, `and ${others} more`] : items);
}

export function describeHold(hold: Hold): string {
  const reasons: Record<Hold, string> = {
    "had-round": "These failures have had their automatic round. Comment `/lateral` for another.",
    "on-command": "Comment `/lateral` to start a round.",
    "ledger-lost": "Lateral's earlier comment was deleted or damaged, so rounds start only on `/lateral`.",
    "no-gate":
      "No gate can verify a patch here, so no tokens were spent. `/lateral status` says how to set one up.",
    stranger:
      "This code comes from outside the repository. Someone with write access can start a round with `/lateral all`.",
    budget: "This pull request has used its automatic budget. Comment `/lateral` to ask for more.",
  };
  return reasons[hold];
}
