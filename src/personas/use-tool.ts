import type { Shell } from "../core/ports.ts";
import { fenced, listSome } from "../core/text.ts";
import type { Draft } from "./draft.ts";
import { read, search } from "./lookups.ts";
import type { Call } from "./tools.ts";

export interface Desk {
  draft: Draft;
  shell: Shell | undefined;
  /** The most that one result may hold. */
  maxChars: number;
  /** Ends a command that is still running. */
  stop: AbortSignal;
}

/** Does what a call asks, and answers in words for the persona. */
export async function useTool(
  call: Exclude<Call, { tool: "submit" }>,
  { draft, shell, maxChars, stop }: Desk,
): Promise<{ text: string; problem?: string }> {
  const refuse = (problem: string) => ({ text: `That was not done: ${problem}.`, problem });
  switch (call.tool) {
    case "unreadable":
      return refuse(call.problem);
    case "read":
      return { text: await read(draft, call.path, call, maxChars) };
    case "search":
      return { text: await search(draft, call.pattern, call.path ?? "", maxChars) };
    case "edit": {
      const problem = await draft.edit(call.edits);
      return problem === null ? { text: "Done." } : refuse(problem);
    }
    case "run": {
      if (!shell) return refuse("there is no shell here");
      const { ending, output, changes } = await shell(draft, call.command, { outputChars: maxChars, stop });
      const paths = draft.adopt(changes);
      const changed = paths.length > 0 ? ` It changed ${listSome(paths, 10)} in your copy.` : "";
      return { text: `The command ${ending}.${changed}\n${fenced(output)}` };
    }
  }
}
