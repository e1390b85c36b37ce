import { run } from "probot";

/** GitHub insists on a public address. No host has this name, so no event goes anywhere until it is replaced. */
const NOWHERE = "https://example.invalid";

/** Serves Probot's page, which registers a GitHub App from app.yml and writes its keys to .env. */
export async function serveRegistration(): Promise<void> {
  const { env } = process;
  const { WEBHOOK_PROXY_URL: given, ...rest } = env;
  // The page takes the webhook's address from this variable, and without it would make a public channel at smee.io.
  env.WEBHOOK_PROXY_URL = given?.trim() || NOWHERE + (env.WEBHOOK_PATH || "/api/github/webhooks");
  // The server must not see it, or it would take the address for such a channel.
  await run(() => undefined, { env: rest });
  if (!env.GH_ORG)
    console.warn(
      "The GitHub App can be installed only on your personal account. For an organisation, set GH_ORG to its name.",
    );
  if (!given?.trim())
    console.warn(
      "Set the webhook's URL in the GitHub App's settings afterwards, or set WEBHOOK_PROXY_URL now.",
    );
}
