import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { z } from "zod";
import type { RepositoryName } from "../../platforms/github/api.ts";

const GITHUB_API = "https://api.github.com";
const ASK_MS = 5_000;
/** A URL, or ssh's short form. */
const REMOTE = /^(?:\w+:\/\/)?(?:[^/]*@)?([^/:]+)(?::\d+(?=\/))?[:/]+([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;

/** Where the checkout lives on GitHub. */
export interface Origin {
  name: RepositoryName;
  apiUrl: string;
  token: string | undefined;
}

/** Null for a remote elsewhere, which gets no token unless GITHUB_API_URL names its API. */
export async function findOrigin(env: NodeJS.ProcessEnv): Promise<Origin | null> {
  const named = env.GH_REPO?.trim() || env.GITHUB_REPOSITORY;
  const address = named ? named.replace(/^(?=[^/:]+\/[^/]+$)/, "github.com/") : await remoteUrl();
  const [, host = "", owner, repo] = REMOTE.exec(address) ?? [];
  const apiUrl = env.GITHUB_API_URL || (/^(?:www\.|ssh\.)?github\.com$/i.test(host) ? GITHUB_API : null);
  if (!owner || !repo || !apiUrl) return null;
  return {
    name: { owner, repo },
    apiUrl,
    token: env.GH_TOKEN?.trim() || env.GITHUB_TOKEN?.trim() || undefined,
  };
}

/** Whether anyone on github.com can fork it. Null when GitHub does not say. */
export async function askIfPublic(env: NodeJS.ProcessEnv): Promise<boolean | null> {
  const origin = await findOrigin(env);
  // GitHub Enterprise Server does not document `cache-mode`.
  if (!origin || /\/api\/v3\/?$/.test(origin.apiUrl)) return false;
  const { apiUrl, name, token } = origin;
  try {
    const reply = await fetch(`${apiUrl}/repos/${name.owner}/${name.repo}`, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(ASK_MS),
    });
    // A private repository is hidden from those who may not read it.
    return reply.status !== 404 && !z.object({ private: z.boolean() }).parse(await reply.json()).private;
  } catch {
    return null;
  }
}

function remoteUrl(): Promise<string> {
  return promisify(execFile)("git", ["remote", "get-url", "origin"]).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
}
