import { z } from "zod";
import { MAX_HINT_CHARS } from "../../core/command.ts";

/** Codex ends a tool call after 60 seconds. */
const LONGEST_WAIT_SECONDS = 45;

export const INSTRUCTIONS =
  "Lateral helps when a test, build or lint command keeps failing. After about three attempts with the same failure, or when its hook reports a dead end, call `round` instead of trying another variation. Before you report a fix that touched tests, snapshots or their settings, call `gate`.";

const cwd = z
  .string()
  .optional()
  .describe("The project's folder, in a git checkout. Default: where the server started.");
const command = z
  .union([z.string().trim().min(1), z.array(z.string()).min(1)])
  .optional()
  .describe(
    "The check, such as `npm test`, with no pipe after it. Default: the last one that Lateral's hook saw fail.",
  );
const base = z.string().optional().describe("What the change is compared with. Default: the default branch.");
const id = z.string().describe("The id that `round` or `gate` returned.");
const wait = z
  .number()
  .min(0)
  .transform((seconds) => Math.min(seconds, LONGEST_WAIT_SECONDS))
  .default(LONGEST_WAIT_SECONDS)
  .describe(
    `How many seconds to wait for the answer, up to ${LONGEST_WAIT_SECONDS}. The work goes on after that.`,
  );
/** The work happens on copies, so only `apply` changes the project. But a command may be anything. */
const RUNS_COMMANDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
const READS = { readOnlyHint: true, openWorldHint: false };

export const TOOLS = {
  triage: {
    description:
      "Tells bad luck from a dead end. Use it when a check has failed more than once and you must choose between running it again (RETRY), going on (CONTINUE), asking a person (WAIT) and a different approach (UNSTUCK). With no logs, it judges the runs that Lateral's hook has seen. It runs nothing and answers at once.",
    inputSchema: z.strictObject({
      cwd,
      logs: z.array(z.string()).optional().describe("The output of each failed attempt, oldest first."),
      files: z.array(z.string()).optional().describe("Saved logs or JUnit reports, in place of `logs`."),
    }),
    annotations: READS,
  },
  round: {
    description:
      "Finds a different way to turn a failing check green, and verifies it. Use it at a dead end: the same test, build or lint failure has outlived about three attempts. Do not use it for a first failure or while failures are going down. It works on copies, tries fixes that need no model, and then may return assignments: give each to a fresh subagent, and call `poll` for the report. Only patches that pass the original tests are reported.",
    inputSchema: z.strictObject({
      cwd,
      command,
      personas: z
        .union([z.array(z.string()), z.string()])
        .optional()
        .describe(
          '"all", or some of hacker, contrarian, simplifier, architect and researcher. Default: the best fit.',
        ),
      hint: z
        .string()
        .max(MAX_HINT_CHARS)
        .optional()
        .describe(
          "What the change is for, or a fact that you have checked. Leave out your theory of the fault.",
        ),
      base,
      wait,
    }),
    annotations: RUNS_COMMANDS,
  },
  hand_in: {
    description:
      "Hands a persona's copy back to the gate, which runs the check on whatever differs in it. A subagent calls it once, when it has finished its assignment. An unchanged copy means that there is no honest fix.",
    inputSchema: z.strictObject({
      id,
      persona: z.string().trim().toLowerCase(),
      title: z.string().default("").describe("What the patch does, in a few words."),
      diagnosis: z.string().default("").describe("The real cause."),
      assumption: z
        .string()
        .default("")
        .describe("The belief behind the failed attempts that the patch drops."),
      questions: z.array(z.string()).default([]).describe("What only a person can answer."),
      wait,
    }),
    annotations: RUNS_COMMANDS,
  },
  gate: {
    description:
      'Answers "is this green honest?". Use it after you have turned a failing check green and before you say so, above all if you touched tests, snapshots or their settings. It compares the working tree with the last one that failed, runs the change against the original tests, and names whatever was bent. With `patch`, it judges that patch against the failing working tree instead.',
    inputSchema: z.strictObject({
      cwd,
      command,
      patch: z.string().optional().describe("A unified diff that has not been applied."),
      since: z
        .string()
        .optional()
        .describe("The commit that failed. Default: the last red tree that the hook saw, or else HEAD."),
      base,
      wait,
    }),
    annotations: RUNS_COMMANDS,
  },
  poll: {
    description:
      "Waits for a round or a gate that is still running, and returns its progress, its open assignments or its report.",
    inputSchema: z.strictObject({ id, wait }),
    annotations: READS,
  },
  cancel: {
    description: "Stops a round or a gate that is no longer needed, and removes its copies.",
    inputSchema: z.strictObject({ id }),
    annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  apply: {
    description:
      "Applies one of a finished round's suggestions to the working tree. It commits nothing. A suggestion that changes what the tests expect is the user's decision, so ask before you apply one.",
    inputSchema: z.strictObject({
      id,
      suggestion: z.int().min(1).default(1).describe("Its number in the report. The best is 1."),
    }),
    annotations: { destructiveHint: true, openWorldHint: false },
  },
};

export type ToolName = keyof typeof TOOLS;
export type Input<Name extends ToolName> = z.output<(typeof TOOLS)[Name]["inputSchema"]>;
