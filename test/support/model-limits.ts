import type { ModelScript, ScriptedReply } from "./model-server.ts";

const invalid = (message: string): ScriptedReply => ({
  status: 400,
  error: { message, type: "invalid_request_error", param: null, code: null },
});

/** A reasoning model of OpenAI's, which refuses `max_tokens`, and answers a cap that its reasoning uses up with 400. */
export function reasoningFor(tokens: number, script: ModelScript): ModelScript {
  return (request) => {
    const { max_tokens, max_completion_tokens, max_output_tokens } = request.body;
    if (max_tokens)
      return invalid("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    return Number(max_completion_tokens ?? max_output_tokens ?? Infinity) < tokens
      ? invalid(
          "Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.",
        )
      : script(request);
  };
}

/** A key that has room for one request in each period, and says when the next may come. */
export function oneRequestEvery(periodMs: number, script: ModelScript): ModelScript {
  let freeAt = 0;
  return (request) => {
    const wait = freeAt - Date.now();
    if (wait > 0) {
      const error = { message: "Rate limit reached on requests per min (RPM).", code: "rate_limit_exceeded" };
      return { status: 429, error, headers: { "retry-after-ms": String(wait) } };
    }
    freeAt = Date.now() + periodMs;
    return script(request);
  };
}
