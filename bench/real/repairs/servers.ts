import { once } from "node:events";
import { createServer, request as http, type IncomingMessage, type ServerResponse } from "node:http";
import { request as https } from "node:https";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import type { Settings } from "../../../src/model/settings.ts";

export interface Listening extends Disposable {
  url: string;
}

export async function serve(
  handle: (body: string, response: ServerResponse, request: IncomingMessage) => void,
): Promise<Listening> {
  const server = createServer((request, response) => {
    response.shouldKeepAlive = false;
    text(request).then(
      (body) => handle(body, response, request),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/**
 * Passes requests on to the model, with no time limit. Only those that it accepts are recorded,
 * since a retry would count as a perfect repeat.
 */
export function recordingProxy(
  { baseUrl, authorization }: Settings,
  record: (body: string) => void,
): Promise<Listening> {
  return serve((body, response, { url = "", method }) => {
    const target = new URL(baseUrl);
    target.pathname = target.pathname.replace(/\/$/, "") + url;
    const headers = { "content-type": "application/json", ...(authorization ? { authorization } : {}) };
    const send = target.protocol === "https:" ? https : http;
    const onward = send(target, { method, headers, agent: false }, (reply) => {
      if (reply.statusCode === 200) record(body);
      response.writeHead(reply.statusCode ?? 502, { ...reply.headers, connection: "close" });
      pipeline(reply, response, () => {});
    });
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    onward.end(body);
  });
}
