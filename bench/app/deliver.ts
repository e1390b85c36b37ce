import type { SignedWebhook } from "../../test/fleet/fleet.ts";

/** GitHub's own limit. */
const TIME_LIMIT_MS = 10_000;

/** Whether it was acknowledged. Like GitHub, it never tries again. */
export async function deliver(url: string, { body, headers }: SignedWebhook): Promise<boolean> {
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers,
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    await response.arrayBuffer();
    return response.status === 200;
  } catch {
    return false;
  }
}
