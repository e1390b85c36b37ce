import { type Config, DEFAULT_CONFIG } from "../core/config.ts";
import { blankHistory } from "../core/history.ts";
import { withOwnPersonas } from "../personas/personas.ts";
import { withCurrentIds } from "./former-ids.ts";
import type { Facts } from "./plan.ts";
import type { Ports } from "./ports.ts";
import { openRound } from "./rounds.ts";

export interface Gathered {
  facts: Facts;
  config: Config;
  posted: boolean;
}

/** Reads only what the decision can depend on, so that a green pull request costs a handful of requests. */
export async function gather({
  settings,
  host,
  ci,
  board,
  checks,
  model,
  personas,
}: Ports): Promise<Gathered> {
  const [parsed, pullRequest, { ledger, posted, commands }] = await Promise.all([
    settings.config(),
    host.pullRequest(),
    board.load(),
  ]);
  // With a wrong config the defaults serve only to look; `decide` starts nothing on them.
  const config = parsed.ok ? parsed.config : DEFAULT_CONFIG;
  const asked = commands.some(({ permitted }) => permitted);
  const watching = pullRequest.open && (!ledger.off || asked);
  const history = watching
    ? await ci.history(config, ledger.redChecks.length > 0)
    : blankHistory(pullRequest.head, "silent");

  const mayAct = history.head.state === "red" || asked;
  const lost = !posted && (mayAct || !pullRequest.open) && (await board.wasEverPosted());
  const needsGate = mayAct || openRound(ledger) !== null || ledger.notice?.kind === "status";
  const ownFiles = (mayAct || ledger.notice?.kind === "help") && (await settings.personaFiles());
  const cast = ownFiles ? withOwnPersonas(personas, ownFiles) : { personas, problems: [] };
  const facts = {
    pullRequest,
    history,
    ledger: lost ? { ...ledger, replacesLost: true, scratch: true } : withCurrentIds(ledger, history, config),
    commands,
    configProblems: [...(parsed.ok ? [] : parsed.problems), ...cast.problems],
    gate: needsGate ? await checks.status() : null,
    canApply: host.apply !== undefined && !pullRequest.fromStranger,
    personas: cast.personas,
    model: model?.name ?? null,
    quota: host.quota(),
  };
  return { facts, config, posted };
}
