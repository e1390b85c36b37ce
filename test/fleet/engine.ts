import { ProbotOctokit } from "probot";
import type { Model } from "../../src/core/model.ts";
import { builtInPersonas } from "../../src/library/built-in-personas.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import type { Requester } from "../../src/platforms/github/api.ts";
import { GitHubConnector, type GitHubPorts } from "../../src/platforms/github/connect.ts";
import type { Decision } from "../../src/triage/plan.ts";
import type { Ports } from "../../src/triage/ports.ts";
import { tick } from "../../src/triage/tick.ts";
import type { Fleet, FleetPull } from "./fleet.ts";

export interface Wiring {
  requester?(real: Requester): Requester;
  model?(real: Model): Model;
  now?(): number;
  onDecision?(decision: Decision): void;
  /** Default: true. */
  experiments?: boolean;
  /** Default: Probot's Octokit. */
  client?(baseUrl: string, token: string): Requester;
}

export interface Engine {
  look(pull: FleetPull): ReturnType<typeof tick>;
  warnings: string[];
  /** Ends a wait for a run that may have been dispatched. */
  skipTo(time: number): void;
}

const personas = builtInPersonas();
const silent = () => undefined;

function octokit(baseUrl: string, token: string): Requester {
  return new ProbotOctokit({
    baseUrl,
    auth: { token },
    throttle: { enabled: false },
    retry: { enabled: false },
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
}

/** The engine with empty caches on the fleet's GitHub, with no App around it and a client that never retries. */
export function startEngine({ github, env }: Fleet, wiring: Wiring = {}): Engine {
  let skipped = 0;
  const connector = new GitHubConnector(undefined, () => Date.now() + skipped);
  const self = { login: github.app.login, personas: personas.map(({ name }) => name) };
  const model = modelFromEnvironment(env) as Model;
  const warnings: string[] = [];
  const clients = new Map<number, Requester>();

  function clientOf(installationId: number): Requester {
    const client =
      clients.get(installationId) ??
      (wiring.client ?? octokit)(github.url, github.issueToken({ installationId }));
    clients.set(installationId, client);
    return wiring.requester?.(client) ?? client;
  }

  return {
    warnings,
    skipTo(time) {
      skipped = Math.max(skipped, time - Date.now());
    },
    look: ({ owner, repo, number, installationId }) =>
      tickWith(connector.ports(connector.api(clientOf(installationId), { owner, repo }), number, self), {
        model: wiring.model?.(model) ?? model,
        experiments: wiring.experiments ?? true,
        now: wiring.now ?? Date.now,
        onDecision: wiring.onDecision ?? silent,
        onEvent: (event) => void (event.type === "warning" && warnings.push(event.message)),
      }),
  };
}

export function tickWith(github: GitHubPorts, others: Partial<Ports>): ReturnType<typeof tick> {
  return tick({
    ...github,
    workspace: null,
    model: null,
    personas,
    experiments: true,
    outagePausesMs: [],
    now: Date.now,
    onDecision: silent,
    onEvent: silent,
    ...others,
  });
}
