import { ProbotOctokit } from "probot";
import { builtInPersonas } from "../../src/adapters/built-in-personas.ts";
import type { Requester } from "../../src/adapters/github/api.ts";
import { GitHubConnector } from "../../src/adapters/github/connect.ts";
import { modelFromEnvironment } from "../../src/adapters/openai/model.ts";
import type { Model } from "../../src/core/model.ts";
import { tick } from "../../src/engine/tick.ts";
import type { Fleet, FleetPull } from "./fleet.ts";

export interface Wiring {
  requester?(real: Requester): Requester;
  model?(real: Model): Model;
  now?(): number;
}

export interface Engine {
  look(pull: FleetPull): ReturnType<typeof tick>;
  warnings: string[];
}

const personas = builtInPersonas();
const silent = () => undefined;

/** The engine with empty caches on the fleet's GitHub, with no App around it and a client that never retries. */
export function startEngine({ github, env }: Fleet, wiring: Wiring = {}): Engine {
  const connector = new GitHubConnector();
  const self = { login: github.app.login, personas: personas.map(({ name }) => name) };
  const model = modelFromEnvironment(env) as Model;
  const warnings: string[] = [];
  const clients = new Map<number, Requester>();

  function clientOf(installationId: number): Requester {
    const client =
      clients.get(installationId) ??
      new ProbotOctokit({
        baseUrl: github.url,
        auth: { token: github.issueToken({ installationId }) },
        throttle: { enabled: false },
        retry: { enabled: false },
        log: { debug: silent, info: silent, warn: silent, error: silent },
      });
    clients.set(installationId, client);
    return wiring.requester?.(client) ?? client;
  }

  return {
    warnings,
    look: ({ owner, repo, number, installationId }) =>
      tick({
        ...connector.ports(connector.api(clientOf(installationId), { owner, repo }), number, self),
        lab: null,
        model: wiring.model?.(model) ?? model,
        personas,
        experiments: true,
        outagePausesMs: [],
        now: wiring.now ?? Date.now,
        onDecision: silent,
        onWarning: (message) => void warnings.push(message),
      }),
  };
}
