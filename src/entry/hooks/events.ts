import * as z from "zod/mini";
import type { Agent } from "../../core/agent.ts";

/** One hook event. Agents borrow each other's formats and settings files, so one reader takes them all. */
export interface HookEvent {
  name: string;
  conversation: string;
  cwd: string;
  /** Null unless a shell command has just run to its end. `ms` is 0 where the agent does not say how long it took. */
  ran: { line: string; folder: string; output: string; status: number | null; ms: number } | null;
  /** The agent wants to stop, and has not been held back in this turn. */
  isStopping: boolean;
}

const SHELL_TOOL = /^(?:bash|shell|powershell|run_shell_command|exec_command|shell_command)$/i;
/** Where each agent puts the exit status in a command's output. */
const STATUS_LINE =
  /^(?:Exit [Cc]ode:? |Process exited with code |Command exited with non-zero status code |<(?:exited|shellId: \S+ completed) with exit code )(\d+)>?\r?$/m;
/** An agent's own lines around the output. They would look like a failure's. */
const FRAME =
  /^(?:<\/?untrusted_context>\n?|Output:(?: \(empty\)|[ \n])|(?:Process Group PGID|Background PIDs|Chunk ID|Wall time|Original token count): .*\n?)/gm;

const text = z.catch(z.optional(z.string()), undefined);
const number = z.catch(z.optional(z.number()), undefined);
const flag = z.catch(z.optional(z.coerce.boolean()), undefined);
/** Some agents give an object as a string of JSON. */
const nested = <T extends z.ZodMiniType>(schema: T) =>
  z.pipe(
    z.transform((value) => (typeof value === "string" && /^\{\s*"/.test(value) ? JSON.parse(value) : value)),
    schema,
  );
const input = z.catch(
  z.optional(
    nested(
      z.object({
        command: z.string(),
        cwd: text,
        working_directory: text,
        workdir: text,
        dir_path: text,
        run_in_background: flag,
        is_background: flag,
      }),
    ),
  ),
  undefined,
);
const outputFields = z.object({
  stdout: text,
  stderr: text,
  output: text,
  llmContent: text,
  textResultForLlm: text,
  text_result_for_llm: text,
  exitCode: number,
  interrupted: flag,
  backgroundTaskId: text,
});
const result = z.catch(z.optional(z.union([outputFields, z.string()])), undefined);
const eventSchema = z.object({
  hook_event_name: text,
  session_id: text,
  conversation_id: text,
  sessionId: text,
  cwd: text,
  workspace_roots: z.catch(z.array(z.string()), []),
  tool_name: text,
  toolName: text,
  tool_input: input,
  toolArgs: input,
  tool_response: result,
  tool_output: z.optional(nested(result)),
  tool_result: result,
  toolResult: result,
  error: text,
  error_message: text,
  is_interrupt: flag,
  stop_hook_active: flag,
  loop_count: flag,
  duration_ms: number,
  duration: number,
  stopReason: text,
  status: text,
});
type Fields = z.infer<typeof eventSchema>;

/** Throws on input that is no event. */
export function readEvent(json: string): HookEvent {
  const event = eventSchema.parse(JSON.parse(json.trim()));
  const name = event.hook_event_name ?? (event.stopReason ? "agentStop" : "");
  const wasHeld = event.stop_hook_active || event.loop_count;
  return {
    name,
    conversation: event.conversation_id ?? event.session_id ?? event.sessionId ?? "",
    cwd: event.cwd || event.workspace_roots[0] || process.cwd(),
    ran: commandIn(event),
    isStopping: /^(?:(?:agent)?stop|afteragent)$/i.test(name) && !wasHeld && event.status !== "aborted",
  };
}

function commandIn(event: Fields): HookEvent["ran"] {
  const given = event.tool_input ?? event.toolArgs;
  const error = event.error ?? event.error_message;
  const reply = event.tool_response ?? event.tool_output ?? event.tool_result ?? event.toolResult ?? error;
  if (!given || reply === undefined || !SHELL_TOOL.test(event.tool_name ?? event.toolName ?? "shell"))
    return null;
  const fields = typeof reply === "string" ? { ...outputFields.parse({}), output: reply } : reply;
  const { stdout, stderr, output, llmContent, textResultForLlm, text_result_for_llm, exitCode } = fields;
  const isUnfinished = given.run_in_background || given.is_background || fields.backgroundTaskId;
  const parts = [stdout, stderr, output, llmContent, textResultForLlm, text_result_for_llm];
  if (isUnfinished || event.is_interrupt || fields.interrupted || parts.every((part) => part === undefined))
    return null;
  const whole = parts.filter(Boolean).join("\n");
  const stated = exitCode ?? STATUS_LINE.exec(whole)?.[1];
  // Claude Code and Gemini CLI state a status only when it is not 0. Codex never does.
  const implied = reply === error ? 1 : stdout !== undefined || llmContent !== undefined ? 0 : null;
  return {
    line: given.command,
    ms: event.duration_ms ?? event.duration ?? 0,
    folder: given.cwd || given.working_directory || given.workdir || given.dir_path || "",
    output: whole.replace(STATUS_LINE, "").replace(stdout === undefined ? FRAME : "", ""),
    status: stated === undefined ? implied : Number(stated),
  };
}

/** The reply that adds a note to what the agent knows. */
export function noteFor(agent: Agent, { name }: HookEvent, note: string): object {
  if (agent === "cursor") return { additional_context: note };
  if (agent === "copilot") return { additionalContext: note };
  return { hookSpecificOutput: { hookEventName: name, additionalContext: note } };
}

/** The reply that keeps the agent from stopping. */
export function holdFor(agent: Agent, reason: string): object {
  if (agent === "cursor") return { followup_message: reason };
  return { decision: agent === "gemini" ? "deny" : "block", reason };
}
