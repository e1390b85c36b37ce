import type { Step } from "./story.ts";

/** How one agent talks to its model. */
export interface Dialect {
  /** The conversation; undefined for a request on the side, such as one for a title. */
  turnsIn(body): unknown[] | undefined;
  /** The reply, as server-sent events. */
  events(step: Step, id: string): object[];
}

type Call = { name: string; input: object; namespace?: string };
const offers = (body, tool: string) => JSON.stringify(body).includes(`"name":"${tool}"`);

export const messages: Dialect = {
  turnsIn: (body) => (offers(body, "Bash") ? body.messages : undefined),
  events(step, id) {
    const subagent = (prompt: string) => ({
      description: "A persona",
      prompt,
      subagent_type: process.env.SUBAGENT_TYPE,
      run_in_background: false,
    });
    const call: Call | null =
      "shell" in step
        ? { name: "Bash", input: { command: step.shell } }
        : "tool" in step
          ? { name: process.env.TOOL_PREFIX + step.tool, input: step.input }
          : "subagent" in step
            ? { name: "Agent", input: subagent(step.subagent) }
            : null;
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = call
      ? [
          { type: "tool_use", id, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: said(step, id) },
        ];
    return [
      {
        type: "message_start",
        message: {
          id: `msg_${id}`,
          type: "message",
          role: "assistant",
          model: "scripted",
          content: [],
          usage,
        },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

export const responses: Dialect = {
  turnsIn: (body) => (offers(body, "exec_command") ? body.input : undefined),
  events(step, id) {
    const call = callOf(step, (cmd) => ({ name: "exec_command", input: { cmd } }), "");
    const item = call
      ? {
          type: "function_call",
          call_id: id,
          name: call.name,
          arguments: JSON.stringify(call.input),
          ...("tool" in step && { namespace: "mcp__lateral" }),
        }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: said(step, id) }] };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
};

export const generateContent: Dialect = {
  turnsIn: (body) => (offers(body, "run_shell_command") ? body.contents : undefined),
  events(step, id) {
    const call = callOf(
      step,
      (command) => ({ name: "run_shell_command", input: { command } }),
      "mcp_lateral_",
    );
    const part = call
      ? { functionCall: { id, name: call.name, args: call.input } }
      : { text: said(step, id) };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export const chatCompletions: Dialect = {
  turnsIn: (body) => (offers(body, "bash") ? body.messages : undefined),
  events(step, id) {
    const call = callOf(
      step,
      (command) => ({ name: "bash", input: { command, description: "Run" } }),
      "lateral-",
    );
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id, type: "function", function: called }] }
      : { content: said(step, id) };
    const choice = {
      index: 0,
      delta: { role: "assistant", ...delta },
      finish_reason: call ? "tool_calls" : "stop",
    };
    return [{ id, object: "chat.completion.chunk", created: 1, model: "scripted", choices: [choice] }];
  },
};

function callOf(step: Step, shell: (line: string) => Call, prefix: string): Call | null {
  return "shell" in step
    ? shell(step.shell)
    : "tool" in step
      ? { name: prefix + step.tool, input: step.input }
      : null;
}

/** The id marks where the next request's news begins. */
function said(step: Step, id: string): string {
  return `${"say" in step ? step.say : ""} (${id})`;
}
