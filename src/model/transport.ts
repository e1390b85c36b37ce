import { APIError, type ClientOptions, OpenAI } from "openai";
import { Dispatcher, fetch, getGlobalDispatcher } from "undici";
import { chatBody } from "./chat.ts";
import type { HttpFailure } from "./classify.ts";
import { errorText } from "./error-text.ts";
import type { Phrasing } from "./phrasing.ts";
import { responsesBody } from "./responses.ts";
import { retryAfterMs } from "./retry-after.ts";
import type { Settings } from "./settings.ts";

export type Exchange = { ok: true; body: string } | ({ ok: false } & HttpFailure);

/** Sends one request. Rejects when no whole HTTP response arrives. */
export type Send = (phrasing: Phrasing, signal: AbortSignal) => Promise<Exchange>;

/** The client cannot do without a timeout, and a longer one would overflow `setTimeout` and fire at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * `fetch` gives up after five silent minutes, which a model on a CPU can exceed. This lifts that limit
 * for each request, where an agent of our own would also lose the process's proxy settings.
 */
class PatientDispatcher extends Dispatcher {
  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandlers): boolean {
    return getGlobalDispatcher().dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  }
}

export function connect(settings: Settings): Send {
  // undici's types and Node's copy of them differ in details that the client does not use.
  const http = {
    fetch,
    fetchOptions: { dispatcher: new PatientDispatcher(), redirect: "manual" },
  } as unknown as Pick<ClientOptions, "fetch" | "fetchOptions">;
  const client = new OpenAI({
    ...http,
    baseURL: settings.baseUrl,
    // The client insists on a key even for servers that need none; the header below replaces it.
    apiKey: "unused",
    defaultHeaders: { Authorization: settings.authorization },
    maxRetries: 0,
    timeout: LONGEST_TIMEOUT_MS,
    logLevel: "off",
  });

  return async (phrasing, signal) => {
    try {
      const sent =
        settings.api === "chat"
          ? client.chat.completions.create(chatBody(phrasing), { signal })
          : client.responses.create(responsesBody(phrasing), { signal });
      const response = await sent.asResponse();
      return { ok: true, body: await response.text() };
    } catch (error) {
      if (!(error instanceof APIError) || error.status === undefined) throw error;
      // A body that is not JSON survives only in the message, after the status.
      const said = error.error ?? error.message.replace(/^\d+ (status code \(no body\))?/, "");
      return {
        ok: false,
        status: error.status,
        text: errorText(said),
        retryAfterMs: retryAfterMs(error.headers ?? new Headers(), Date.now()),
      };
    }
  };
}
