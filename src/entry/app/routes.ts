import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { within } from "./deadline.ts";
import type { Services } from "./services.ts";

/** GitHub sends no payload larger than this. */
export const MAX_PAYLOAD_BYTES: number = 25 * 1024 * 1024;
const PROBE_MS = 3_000;

type Route = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;

/** `receive` checks a webhook's signature, and answers it. */
export function routes(services: Services, receive: Route, isStopping: () => boolean): RequestListener {
  const { settings, metrics, database, queue, log } = services;
  const probe = <T>(work: Promise<T>): Promise<T | null> => within(PROBE_MS, work).catch(() => null);

  const webhook: Route = async (request, response) => {
    const body = await readBody(request);
    if (body === null) {
      response.setHeader("connection", "close");
      answer(response, 413, `A webhook may have ${MAX_PAYLOAD_BYTES} bytes at most.`);
    } else {
      await receive(Object.assign(request, { body }), response);
    }
    metrics.webhooks.inc({ status: response.statusCode });
  };

  const pages: Record<string, Route> = {
    "/healthz": async (_, response) => answer(response, 200, "ok"),
    "/readyz": async (_, response) => {
      if (isStopping()) return answer(response, 503, "Lateral is shutting down.");
      const isUp = await probe(database.executeSql("SELECT 1"));
      return isUp ? answer(response, 200, "ok") : answer(response, 503, "The database does not answer.");
    },
    "/metrics": async ({ headers }, response) => {
      const token = settings.LATERAL_METRICS_TOKEN;
      if (token !== undefined && !isSame(headers.authorization?.replace(/^bearer +/i, "") ?? "", token)) {
        response.setHeader("www-authenticate", "Bearer");
        return answer(response, 401, "Send LATERAL_METRICS_TOKEN as a bearer token.");
      }
      const text = await metrics.render(await probe(queue.stats()));
      return response.writeHead(200, { "content-type": metrics.registry.contentType }).end(text);
    },
  };

  return (request, response) => {
    const path = withoutLastSlash(request.url?.split("?")[0] ?? "");
    const isRead = request.method === "GET" || request.method === "HEAD";
    const route =
      path === withoutLastSlash(settings.WEBHOOK_PATH) && !isRead
        ? webhook
        : isRead && Object.hasOwn(pages, path) && pages[path];
    if (!route)
      return answer(response, 404, `Not found. GitHub posts its webhooks to ${settings.WEBHOOK_PATH}.`);
    route(request, response).catch((error: unknown) => {
      log.warn(error);
      response.destroy();
    });
  };
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}

/** Null as soon as it is known to be too large. */
function readBody(request: IncomingMessage): Promise<string | null> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > MAX_PAYLOAD_BYTES) return resolve(null);
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) resolve(null);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString())).on("error", reject);
  });
}

function withoutLastSlash(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

function isSame(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}
