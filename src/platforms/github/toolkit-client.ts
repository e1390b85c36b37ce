import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { GitHub, getOctokitOptions } from "@actions/github/lib/utils";
import { z } from "zod";
import type { Requester } from "./api.ts";
import { type Manners, patientClient, RateLimited } from "./patient-client.ts";

/** A runner is paid for by the minute, so a longer wait is left to a later run. */
const LONGEST_WAIT_MS = 120_000;
const WRITE_GAP_MS = 1_000;

/** The Actions toolkit's client, which follows GITHUB_API_URL and the runner's proxy. */
export function toolkitClient(token: string, onWait: (message: string) => void): Requester {
  const silent = (): void => undefined;
  // Octokit would print what a server says straight to the log, where the runner reads commands.
  const log = { debug: silent, info: silent, warn: silent, error: silent };
  // Pauses between writes are for GitHub's secondary limits, which a server on this machine does not have.
  const isLocal = URL.parse(process.env.GITHUB_API_URL ?? "")?.hostname === "127.0.0.1";
  let limit: { until: number; refusal?: Error } = { until: 0 };
  let lastWriteAt = 0;
  const manners: Manners = {
    limitedUntil: () => limit.until,
    async onLimit(until, refusal) {
      limit = { until: Math.max(until, limit.until), refusal };
    },
    longestWaitMs: LONGEST_WAIT_MS,
    onWait: (wait) => onWait(`GitHub's rate limit was reached. Waiting ${Math.ceil(wait / 1_000)} s.`),
    async beforeWrite() {
      lastWriteAt = Math.max(Date.now(), lastWriteAt + WRITE_GAP_MS);
      if (!isLocal) await sleep(Math.max(0, lastWriteAt - Date.now()));
    },
  };
  const { signal: neverStopped } = new AbortController();
  setMaxListeners(0, neverStopped);
  const octokit = new GitHub(getOctokitOptions(token, { userAgent: "lateral", log }));
  const client = patientClient(octokit, manners, neverStopped);
  return {
    // The Action has no queue to put a job back in, so it fails with GitHub's own answer.
    request: (route, params) =>
      client.request(route, params).catch((error: unknown) => {
        throw error instanceof RateLimited ? limit.refusal : error;
      }),
  };
}

/** GraphQL's `viewer` answers for an App's token as well as a person's, which no REST route does. */
export async function loginOf(client: Requester): Promise<string> {
  const { data } = await client.request("POST /graphql", {
    baseUrl: (process.env.GITHUB_API_URL ?? "https://api.github.com").replace(/\/v3\/?$/, ""),
    query: "{ viewer { login } }",
  });
  const reply = z.object({ data: z.object({ viewer: z.object({ login: z.string() }) }) }).safeParse(data);
  if (reply.success) return reply.data.data.viewer.login;
  throw new Error("GitHub did not say whose token github-token is. Check that it is valid.");
}
