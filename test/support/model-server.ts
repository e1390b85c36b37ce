import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
  max_tokens?: number;
  max_completion_tokens?: number;
  response_format?: { type: string; json_schema?: { name: string; strict: boolean; schema: unknown } };
  [parameter: string]: unknown;
}

export interface ScriptedRequest {
  body: ChatBody;
  /** The contents of all messages, joined. */
  text: string;
  headers: IncomingHttpHeaders;
}

type ReplyHeaders = Record<string, string>;

export type ScriptedReply =
  | string
  | { json: object }
  | { content: string | object[] | null; finishReason?: string }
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
  /** Rejects if the script ever threw, so that a failed assertion in it cannot pass for an outage. */
  close(): Promise<void>;
}

export const NO_OBJECTION = { json: { reasoning: "It holds.", verdict: "sound", objection: "", probe: [] } };

/** Starts an OpenAI-compatible server on loopback that answers chat completions as `script` says. */
export async function startModelServer(
  script: ModelScript,
  reviewer: ModelScript = () => NO_OBJECTION,
): Promise<ModelServer> {
  const requests: ScriptedRequest[] = [];
  const reviews: ScriptedRequest[] = [];
  const scriptErrors: unknown[] = [];

  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST" || incoming.url?.split("?")[0] !== "/v1/chat/completions") {
      return send(response, 404, "404 page not found");
    }
    const body = (await json(incoming).catch(() => null)) as ChatBody | null;
    if (!Array.isArray(body?.messages)) return send(response, 400, "The body is not a chat request.");

    const text = body.messages.map(({ content }) => content).join("\n\n");
    const request = { body, text, headers: incoming.headers };
    const isReview = text.startsWith("You review one patch.");
    (isReview ? reviews : requests).push(request);
    try {
      answer(response, request, await (isReview ? reviewer : script)(request));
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

function answer(response: ServerResponse, request: ScriptedRequest, reply: ScriptedReply): void {
  if (typeof reply === "string") {
    send(response, 200, completion(request, { content: reply }));
  } else if ("hang" in reply) {
    if (reply.hang === "mid-body") response.writeHead(200, { "content-type": "application/json" }).write("{");
  } else if ("raw" in reply) {
    send(response, reply.status, reply.raw, reply.headers);
  } else if ("error" in reply) {
    const error = typeof reply.error === "string" ? { message: reply.error } : reply.error;
    send(response, reply.status, { error }, reply.headers);
  } else if ("refusal" in reply) {
    send(response, 200, completion(request, { content: null, refusal: reply.refusal }));
  } else if ("json" in reply) {
    send(response, 200, completion(request, { content: JSON.stringify(reply.json) }));
  } else {
    send(response, 200, completion(request, { content: reply.content }, reply.finishReason));
  }
}

function completion(
  request: ScriptedRequest,
  { content, refusal }: { content: string | object[] | null; refusal?: string },
  finishReason = "stop",
): object {
  const promptTokens = estimateTokens(request.text);
  const completionTokens = estimateTokens(
    Array.isArray(content) ? JSON.stringify(content) : (content ?? refusal ?? ""),
  );
  return {
    id: "chatcmpl-scripted",
    object: "chat.completion",
    created: 0,
    model: request.body.model,
    choices: [
      {
        index: 0,
        finish_reason: finishReason,
        message: { role: "assistant", content, refusal: refusal ?? null },
      },
    ],
    usage: {
      prompt_tokens: promptTokens,
      completion_tokens: completionTokens,
      total_tokens: promptTokens + completionTokens,
    },
  };
}

function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4);
}

function send(response: ServerResponse, status: number, body: string | object, headers?: ReplyHeaders): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}
