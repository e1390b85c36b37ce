import { GitHub, getOctokitOptions } from "@actions/github/lib/utils";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { z } from "zod";
import type { Requester } from "./api.ts";

/** A runner is paid for by the minute, so a longer wait is left to a later run. */
const LONGEST_WAIT_SECONDS = 120;
const MOST_WAITS = 2;
/** The plugin's own list, and the conflicts of the Git Data API, which a repeat cannot cure. */
const FINAL_STATUSES = [400, 401, 403, 404, 409, 410, 422, 451];

/** The Actions toolkit's client, which follows GITHUB_API_URL and the runner's proxy. */
export function toolkitClient(token: string, onWait: (message: string) => void): Requester {
  const waitIfBrief = (seconds: number, _request: unknown, _client: unknown, waits: number): boolean => {
    const waiting = seconds <= LONGEST_WAIT_SECONDS && waits < MOST_WAITS;
    if (waiting) onWait(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
    return waiting;
  };
  const silent = (): void => undefined;
  // Pauses between writes are for GitHub's secondary limits, which a server on this machine does not have.
  const isLocal = URL.parse(process.env.GITHUB_API_URL ?? "")?.hostname === "127.0.0.1";
  const Client = GitHub.plugin(retry, throttling);
  return new Client(
    getOctokitOptions(token, {
      userAgent: "lateral",
      // Octokit would print what a server says straight to the log, where the runner reads commands.
      log: { debug: silent, info: silent, warn: silent, error: silent },
      retry: { doNotRetry: FINAL_STATUSES },
      throttle: { enabled: !isLocal, onRateLimit: waitIfBrief, onSecondaryRateLimit: waitIfBrief },
    }),
  );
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
