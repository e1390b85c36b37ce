import type { Model, ModelReply, ModelRequest } from "../core/model.ts";

const PROBE_SECONDS = 60;
/** A server may turn down one parameter after another before it takes a request. */
const MAX_ADAPTATIONS = 6;
/** A reasoning model thinks before even the smallest call. */
const CALL_TOKENS = 4_000;

const schema = {
  type: "object",
  properties: { ok: { type: "boolean" } },
  required: ["ok"],
  additionalProperties: false,
};

const GREETING: Omit<ModelRequest, "signal"> = {
  messages: [{ role: "user", content: 'Reply with this JSON: {"ok": true}' }],
  schema,
  maxOutputTokens: 256,
};

const CALL: Omit<ModelRequest, "signal"> = {
  messages: [
    {
      role: "user",
      content: 'Call the tool `report` with {"ok": true}. If you have no tools, reply with that JSON.',
    },
  ],
  tools: [{ name: "report", description: "Reports that the set-up works.", parameters: schema }],
  schema,
  maxOutputTokens: CALL_TOKENS,
};

/** Sends the model one tiny request, which with `withTool` asks for a tool call. */
export async function probeModel(
  model: Model,
  withTool: boolean,
): Promise<{ model: string; reply: ModelReply; withTool: boolean }> {
  for (let adaptations = 0; ; adaptations++) {
    const signal = AbortSignal.timeout(PROBE_SECONDS * 1_000);
    const reply = await model.complete({ ...(withTool ? CALL : GREETING), signal });
    if (reply.kind !== "adapted" || adaptations === MAX_ADAPTATIONS)
      return { model: model.name, reply, withTool };
  }
}
