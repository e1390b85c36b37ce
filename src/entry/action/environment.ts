import type { Model } from "../../core/model.ts";
import type { Persona } from "../../core/persona.ts";
import type { Api, RepositoryName } from "../../platforms/github/api.ts";
import type { GitHubConnector } from "../../platforms/github/connect.ts";
import type { Inputs } from "./inputs.ts";
import type { Log } from "./log.ts";

/** What both modes of the Action work with. */
export interface ActionEnvironment {
  inputs: Inputs;
  /** The payload is untrusted, and each reader parses what it needs. */
  event: { name: string; payload: unknown };
  repository: RepositoryName;
  /** `job` is the key under `jobs:`, not the display name. */
  run: { id: number; attempt: number; job: string };
  /** The job's checkout. */
  workspace: string;
  github: GitHubConnector;
  api: Api;
  /** The third argument of `github.ports`. */
  self: { login: string; personas: string[]; startsCi: boolean };
  model: Model | null;
  personas: Persona[];
  /** When `timeout-minutes` runs out. */
  deadline: number;
  now(): number;
  sleep(milliseconds: number): Promise<void>;
  log: Log;
}
