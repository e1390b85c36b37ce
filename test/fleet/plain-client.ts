import { once } from "node:events";
import { get, type IncomingMessage, request as send } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Requester } from "../../src/platforms/github/api.ts";

/** Answers and throws as Octokit does, at a fraction of its CPU time, for tests that play very many rounds. */
export function plainClient(baseUrl: string, token: string): Requester {
  return {
    async request(route, { headers, request: _options, ...params }) {
      const [method, template = ""] = route.split(" ");
      const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
        const value = encodeURIComponent(String(params[name]));
        delete params[name];
        return value;
      });
      const isRead = method === "GET";
      const query = isRead ? `?${new URLSearchParams(params as Record<string, string>)}` : "";
      const options = { method, headers: { authorization: `token ${token}`, ...(headers as object) } };
      const body = isRead || method === "DELETE" ? undefined : JSON.stringify(params);
      const [reply] = (await once(send(baseUrl + path + query, options).end(body), "response")) as [
        IncomingMessage,
      ];
      const content = await text(reply);
      const response = {
        status: reply.statusCode ?? 500,
        headers: reply.headers as Record<string, string>,
        data: content ? JSON.parse(content) : undefined,
      };
      if (response.status === 302) {
        const [download] = await once(get(String(reply.headers.location)), "response");
        return { ...response, status: 200, data: Readable.toWeb(download) };
      }
      if (response.status < 300) return response;
      throw { status: response.status, message: response.data?.message ?? "", response };
    },
  };
}
