import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { SetupError } from "../../core/setup-error.ts";
import { builtInPersonas } from "../../library/built-in-personas.ts";
import { modelFromEnvironment } from "../../model/model.ts";
import { GitHubConnector } from "../../platforms/github/connect.ts";
import { loginOf, toolkitClient } from "../../platforms/github/toolkit-client.ts";
import type { ActionEnvironment } from "./environment.ts";
import type { Inputs } from "./inputs.ts";
import type { Log } from "./log.ts";

const WORKFLOW_LOGIN = "github-actions[bot]";

const runnerSchema = z.object({
  GITHUB_REPOSITORY: z.string().regex(/^[^/]+\/[^/]+$/),
  GITHUB_EVENT_NAME: z.string(),
  GITHUB_EVENT_PATH: z.string(),
  GITHUB_RUN_ID: z.coerce.number(),
  GITHUB_RUN_ATTEMPT: z.coerce.number().default(1),
  GITHUB_JOB: z.string().default(""),
  GITHUB_WORKSPACE: z.string().default("."),
});

/** The model's inputs, or else the variables that the App and the CLI read. */
export function modelVariables(read: (input: string) => string): Record<string, string | undefined> {
  return {
    OPENAI_API_KEY: read("openai-api-key") || process.env.OPENAI_API_KEY,
    OPENAI_BASE_URL: read("openai-base-url") || process.env.OPENAI_BASE_URL,
    LATERAL_MODEL: read("model") || process.env.LATERAL_MODEL,
    LATERAL_API: process.env.LATERAL_API,
  };
}

export async function setUp(
  inputs: Inputs,
  modelSettings: Record<string, string | undefined>,
  log: Log,
): Promise<ActionEnvironment> {
  const parsed = runnerSchema.safeParse(process.env);
  if (!parsed.success) {
    const names = parsed.error.issues.map(({ path }) => path.join(".")).join(", ");
    throw new SetupError(`The runner did not set ${names}. Outside GitHub Actions, use the lateral command.`);
  }
  const runner = parsed.data;
  const [owner = "", repo = ""] = runner.GITHUB_REPOSITORY.split("/");
  const model = modelFromEnvironment(modelSettings);
  const personas = builtInPersonas();
  const client = toolkitClient(inputs["github-token"], (message) => log.info(message));
  const isJobsOwn = inputs["github-token"] === inputs["workflow-token"];
  const login = isJobsOwn ? WORKFLOW_LOGIN : await loginOf(client);
  const github = new GitHubConnector();
  return {
    inputs,
    event: {
      name: runner.GITHUB_EVENT_NAME,
      payload: JSON.parse(await readFile(runner.GITHUB_EVENT_PATH, "utf8")),
    },
    repository: { owner, repo },
    run: { id: runner.GITHUB_RUN_ID, attempt: runner.GITHUB_RUN_ATTEMPT, job: runner.GITHUB_JOB },
    workspace: runner.GITHUB_WORKSPACE,
    github,
    api: github.api(client, { owner, repo }),
    self: { login, personas: personas.map(({ name }) => name), startsCi: login !== WORKFLOW_LOGIN },
    model,
    personas,
    deadline: Date.now() + inputs["timeout-minutes"] * 60_000,
    now: Date.now,
    sleep,
    log,
  };
}
