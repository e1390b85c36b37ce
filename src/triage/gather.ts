import { type Config, DEFAULT_CONFIG } from "../core/config.ts";
import type { History, PullRequest } from "../core/history.ts";
import { withOwnPersonas } from "../personas/personas.ts";
import type { Ports } from "./context.ts";
import type { Facts } from "./plan.ts";
import { openRound } from "./rounds.ts";

export interface Gathered {
  facts: Facts;
  config: Config;
  posted: boolean;
}

/** Reads only what the decision can depend on, so that a green pull request costs a handful of requests. */
export async function gather({ subject, board, runner, model, personas }: Ports): Promise<Gathered> {
  const [parsed, pullRequest, { ledger, posted, commands }] = await Promise.all([
    subject.config(),
    subject.pullRequest(),
    board.load(),
  ]);
  // With a wrong config the defaults serve only to look; `decide` starts nothing on them.
  const config = parsed.ok ? parsed.config : DEFAULT_CONFIG;
  const asked = commands.some(({ permitted }) => permitted);
  const watching = pullRequest.open && (!ledger.off || asked);
  const history = watching
    ? await subject.history(config, ledger.redChecks.length > 0)
    : unwatched(pullRequest);

  const mayAct = history.head.state === "red" || asked;
  const lost = !posted && (mayAct || !pullRequest.open) && (await board.wasEverPosted());
  const needsGate = mayAct || openRound(ledger) !== null || ledger.notice?.kind === "status";
  const ownFiles = (mayAct || ledger.notice?.kind === "help") && (await subject.personaFiles?.());
  const cast = ownFiles ? withOwnPersonas(personas, ownFiles) : { personas, problems: [] };
  const facts = {
    pullRequest,
    history,
    ledger: lost ? { ...ledger, replacesLost: true, scratch: true } : ledger,
    commands,
    configProblems: [...(parsed.ok ? [] : parsed.problems), ...cast.problems],
    gate: needsGate ? await runner.status() : null,
    canApply: subject.apply !== undefined && !pullRequest.fromStranger,
    personas: cast.personas,
    model: model?.name ?? null,
    quota: subject.quota(),
  };
  return { facts, config, posted };
}

function unwatched({ head: sha }: PullRequest): History {
  const head = { sha, title: "", diffId: null, state: "silent" as const, unfinished: false, checks: [] };
  return { earlier: [], head, flakes: [], base: null };
}
