import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../core/text.ts";

/** GitHub gives a delivery ten seconds, so nothing slower is a webhook. */
const REQUEST_MS = 20_000;
const DRAIN_MS = 10_000;
/** Longer than a load balancer keeps an idle connection, so that it never sends into one that is closing. */
const KEEP_ALIVE_MS = 75_000;

export interface Listening {
  url: string;
  /** Answers the requests under way first. */
  close(): Promise<void>;
}

export async function listen(listener: RequestListener, host: string, port: number): Promise<Listening> {
  const server = createServer({ requestTimeout: REQUEST_MS, keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new Error(`It cannot listen (${messageOf(error)}). Set another HOST or PORT.`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      const idle = setInterval(() => server.closeIdleConnections(), 50);
      const late = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearInterval(idle);
      clearTimeout(late);
    },
  };
}
