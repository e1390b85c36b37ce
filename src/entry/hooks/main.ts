import { readFileSync, writeFileSync } from "node:fs";
import { AGENTS } from "../../core/agent.ts";
import { prepareNode } from "../../library/node.ts";
import { checksIn } from "../../triage/agent/checks.ts";
import { holdFor, noteFor, readEvent } from "./events.ts";

/** Loads what is too large to load after every command. */
export type LoadSlowWork = () => Promise<typeof import("./slow-work.ts")>;

/** Answers the event on standard input. It returns whether that was a failure, for which most of its code runs. */
export async function runHook([name, ...flags]: string[], loadSlowWork: LoadSlowWork): Promise<boolean> {
  const agent = AGENTS.find((known) => known === name?.toLowerCase());
  if (!agent) {
    console.error(`lateral: name the agent, as in \`lateral hook ${AGENTS.join("|")}\`.`);
    return false;
  }
  const event = readEvent(readFileSync(0, "utf8"));
  const reply = (answer: object): void => writeFileSync(1, `${JSON.stringify(answer)}\n`);
  const checks = event.ran && checksIn(event.ran.line);
  if (event.ran && checks) {
    await prepareNode();
    const { follow } = await import("./follow.ts");
    const { run, note } = await follow({ ...event, ...event.ran, ...checks }, loadSlowWork);
    if (note) reply(noteFor(agent, event, note));
    return Boolean(run?.reading);
  }
  const reason =
    event.isStopping && flags.includes("--hold") && (await (await loadSlowWork()).whyHold(event));
  if (reason) reply(holdFor(agent, reason));
  return false;
}
