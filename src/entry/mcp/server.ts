import { once } from "node:events";
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { z } from "zod";
import { SetupError } from "../../core/setup-error.ts";
import type { Answer } from "../../report/agent/answers.ts";
import { assignmentsAnswer, errorAnswer, progressAnswer, receiptAnswer } from "../../report/agent/answers.ts";
import { withCleanup } from "../signals.ts";
import { version } from "../version.ts";
import { type Job, Jobs } from "./jobs.ts";
import { INSTRUCTIONS, type Input, TOOLS, type ToolName } from "./tools.ts";
import { gateWork, type Machine, roundWork, triageWork } from "./work.ts";

type Handlers = { [Name in ToolName]: (input: Input<Name>, signal: AbortSignal) => Promise<Answer> };

/** Serves until the host closes standard input or sends a signal, and then stops all work and removes the copies. */
export function serve(machine: Machine): Promise<void> {
  return withCleanup(async (keep) => {
    const jobs = keep(new Jobs());
    keep(serveStdio(() => serverOf(handlersOf(jobs, machine))));
    await Promise.race([once(process.stdin, "end"), once(process.stdin, "close")]);
  });
}

function serverOf(handlers: Handlers): McpServer {
  const server = new McpServer({ name: "lateral", version }, { instructions: INSTRUCTIONS });
  const register = <Name extends ToolName>(name: Name): void => {
    const tool: { inputSchema: z.ZodType } = TOOLS[name];
    server.registerTool(name, tool, (input, { mcpReq }) =>
      handlers[name](input as Input<Name>, mcpReq.signal).then(resultOf, (error: unknown) => ({
        ...resultOf(errorAnswer(error)),
        isError: true,
      })),
    );
  };
  for (const name of Object.keys(TOOLS)) register(name as ToolName);
  return server;
}

/** Hosts differ in which of the two they show the model. */
function resultOf({ text, data }: Answer): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: data };
}

function handlersOf(jobs: Jobs, machine: Machine): Handlers {
  async function begin(job: Job, wait: number, signal: AbortSignal): Promise<Answer> {
    await waitFor(job, () => job.isAtRest, wait, signal);
    // A caller that gave up never learns the id.
    if (signal.aborted) await job.cancel();
    return answerOf(job);
  }
  return {
    triage: triageWork,
    round: async ({ wait, ...input }, signal) =>
      begin(
        jobs.start("round", (job) => roundWork(input, machine, job)),
        wait,
        signal,
      ),
    gate: async ({ wait, ...input }, signal) =>
      begin(
        jobs.start("gate", (job) => gateWork(input, machine, job)),
        wait,
        signal,
      ),
    async hand_in({ id, wait, ...handIn }, signal) {
      const job = jobs.get(id);
      job.handIn(handIn);
      await waitFor(job, () => job.receipts.has(handIn.persona), wait, signal);
      const receipt = job.receipts.get(handIn.persona);
      return !receipt && job.ending ? answerOf(job) : receiptAnswer(job.id, handIn.persona, receipt);
    },
    async poll({ id, wait }, signal) {
      const job = jobs.get(id);
      await waitFor(job, () => job.isAtRest, wait, signal);
      return answerOf(job);
    },
    async cancel({ id }) {
      await jobs.get(id).cancel();
      return answerOf(jobs.get(id));
    },
    async apply({ id, suggestion }) {
      const { ending } = jobs.get(id);
      if (ending?.state === "done" && ending.apply) return ending.apply(suggestion);
      throw new SetupError(
        `${id} is not a finished round, so it has no suggestions. Call \`poll\` to see its state.`,
      );
    },
  };
}

async function waitFor(job: Job, isDue: () => boolean, seconds: number, signal: AbortSignal): Promise<void> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), seconds * 1_000);
  await job.until(isDue, AbortSignal.any([signal, late.signal]));
  clearTimeout(timer);
}

function answerOf({ id, ending, isAtRest, assignments, progress }: Job): Answer {
  if (ending?.state === "failed") throw ending.error;
  if (ending?.state === "done")
    return { ...ending.answer, data: { id, state: "done", ...ending.answer.data } };
  if (ending) return progressAnswer(id, "cancelled", []);
  return isAtRest ? assignmentsAnswer(id, assignments) : progressAnswer(id, "running", progress);
}
