import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { completion, modelResponse, type Said } from "./model-replies.ts";
import { chatTurns, faultIn, type Item, responsesTurns, type Turn } from "./model-rules.ts";

/** A body sent to /responses has `input` in place of `messages`. */
export interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
  max_tokens?: number;
  max_completion_tokens?: number;
  response_format?: { type: string; json_schema?: { name: string; strict: boolean; schema: unknown } };
  [parameter: string]: unknown;
}

export interface ScriptedRequest {
  api: "chat" | "responses";
  body: ChatBody;
  /** The conversation, in the same shape on both APIs. */
  messages: Turn[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The contents of all messages, tool results included, joined. */
  text: string;
  headers: IncomingHttpHeaders;
}

type ReplyHeaders = Record<string, string>;

export type ScriptedReply =
  | string
  | { json: object }
  | { content: string | object[] | null; finishReason?: string }
  /** `arguments` given as a string are sent as they are. */
  | { calls: { tool: string; arguments: object | string }[]; content?: string }
  | { refusal: string }
  /** Sent as `{ "error": error }`; a string becomes that error's message. */
  | { status: number; error: string | object; headers?: ReplyHeaders }
  /** The whole body, for servers that stray from OpenAI's shapes. A string is sent as plain text. */
  | { status: number; raw: string | object; headers?: ReplyHeaders }
  /** Never finishes: silent from the start, or after the headers. */
  | { hang: true | "mid-body" };

export type ModelScript = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

export interface ModelServer {
  /** The value for OPENAI_BASE_URL. */
  url: string;
  /** The personas' requests. */
  requests: ScriptedRequest[];
  /** The reviewer's. */
  reviews: ScriptedRequest[];
  /** Rejects if the script ever threw or a request broke the API's rules, so that neither passes for an outage. */
  close(): Promise<void>;
}

const APIS: Record<string, ScriptedRequest["api"]> = {
  "/v1/chat/completions": "chat",
  "/v1/responses": "responses",
};

export const NO_OBJECTION = { json: { reasoning: "It holds.", verdict: "sound", objection: "", probe: [] } };

/** Starts an OpenAI-compatible server on loopback that answers on both APIs as `script` says. */
export async function startModelServer(
  script: ModelScript,
  reviewer: ModelScript = () => NO_OBJECTION,
): Promise<ModelServer> {
  const requests: ScriptedRequest[] = [];
  const reviews: ScriptedRequest[] = [];
  const scriptErrors: unknown[] = [];
  /** Each output item's id, with the reasoning item that led to it. */
  const reasoningBefore = new Map<unknown, Item>();

  const server = createServer(async (incoming, response) => {
    const api = APIS[incoming.url?.split("?")[0] ?? ""];
    if (incoming.method !== "POST" || !api) return send(response, 404, "404 page not found");
    const body = (await json(incoming).catch(() => null)) as ChatBody | null;
    const items = api === "chat" ? body?.messages : body?.input;
    if (!body || !Array.isArray(items)) return send(response, 400, `The body is not a ${api} request.`);

    const messages = api === "chat" ? chatTurns(items) : responsesTurns(items);
    const fault = faultIn(api, body, messages, reasoningBefore);
    if (fault) {
      scriptErrors.push(new Error(`The API would refuse this request: ${fault}`));
      return send(response, 400, { error: { message: fault, type: "invalid_request_error" } });
    }
    const text = messages.map(({ content }) => content).join("\n\n");
    const tools = ((body.tools ?? []) as Item[]).map((tool) =>
      String(((tool.function ?? tool) as Item).name),
    );
    const request = { api, body, messages, tools, text, headers: incoming.headers };
    const isReview = text.startsWith("You review one patch.");
    (isReview ? reviews : requests).push(request);
    try {
      answer(response, request, await (isReview ? reviewer : script)(request), reasoningBefore);
    } catch (error) {
      scriptErrors.push(error);
      send(response, 500, { error: { message: "The script threw." } });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    reviews,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (scriptErrors.length > 0) throw scriptErrors[0];
    },
  };
}

function answer(
  response: ServerResponse,
  request: ScriptedRequest,
  reply: ScriptedReply,
  reasoningBefore: Map<unknown, Item>,
): void {
  const say = (said: Said) =>
    send(
      response,
      200,
      request.api === "chat" ? completion(request, said) : modelResponse(request, said, reasoningBefore),
    );
  if (typeof reply === "string") {
    say({ content: reply });
  } else if ("hang" in reply) {
    if (reply.hang === "mid-body") response.writeHead(200, { "content-type": "application/json" }).write("{");
  } else if ("raw" in reply) {
    send(response, reply.status, reply.raw, reply.headers);
  } else if ("error" in reply) {
    const error = typeof reply.error === "string" ? { message: reply.error } : reply.error;
    send(response, reply.status, { error }, reply.headers);
  } else if ("json" in reply) {
    say({ content: JSON.stringify(reply.json) });
  } else {
    say({ content: null, ...reply });
  }
}

function send(response: ServerResponse, status: number, body: string | object, headers?: ReplyHeaders): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}
