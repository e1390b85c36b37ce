import { join } from "node:path";
import type { Assignment, HandIn, Receipt } from "../../core/agent.ts";
import { messageOf } from "../../core/text.ts";
import { submitted, type Thought } from "../../personas/agent.ts";
import { prepareBriefing } from "../../personas/briefing/briefing.ts";
import { hostedPrompt } from "../../personas/prompt.ts";
import { whyRepeated } from "../../personas/repeats.ts";
import { pauseRound } from "../../round/advance.ts";
import { enter, hasFix } from "../../round/answers.ts";
import type { RoundContext } from "../../round/context.ts";
import { compileDossier } from "../../round/dossier.ts";
import type { LocalRoundPorts } from "../local-round.ts";
import type { Project } from "../project.ts";

/** A coding agent whose subagents take the personas' place. */
export interface Host {
  /** Yields each assignment once, when its copy comes back. */
  assign(assignments: Assignment[]): AsyncIterable<HandIn>;
  acknowledge(persona: string, receipt: Receipt): void;
}

/**
 * Runs the control and the experiments, and then has the host answer for the personas. Unless it `insists`, a fix
 * that an experiment found makes them needless. The round is left just before its end.
 */
export async function handOff(
  names: string[],
  context: RoundContext & LocalRoundPorts,
  { checkout, workspace }: Project,
  { host, insists }: { host: Host; insists: boolean },
): Promise<void> {
  const { round, task, reader, rules, checks } = context;
  await pauseRound(context);
  if (round.end || (hasFix(round) && !insists)) return;

  const dossier = await compileDossier(task, reader);
  const briefing = (await prepareBriefing(dossier, reader, round))(rules.limits.briefingChars);
  const seats = [];
  for (const persona of context.personas.filter(({ name }) => names.includes(name))) {
    const copy = await workspace.openCopy(task.tree.commit);
    const place = { ...copy, cwd: join(copy.folder, checkout.subfolder), command: checks.command };
    const file = copy.putBeside("briefing.md", hostedPrompt(briefing, persona, place));
    seats.push({ copy, assignment: { persona: persona.name, folder: copy.folder, briefing: file } });
  }

  for await (const handIn of host.assign(seats.map(({ assignment }) => assignment))) {
    const { persona } = handIn;
    const { copy } = seats.find(({ assignment }) => assignment.persona === persona) ?? {};
    const thought = await (copy?.changes() ?? Promise.resolve([])).then(
      async (changes): Promise<Thought> => {
        const repeat = await whyRepeated(changes, dossier, reader);
        return repeat
          ? { outcome: "unusable", detail: `It was not run: ${repeat}.` }
          : submitted(handIn, changes);
      },
      (error: unknown): Thought => ({
        outcome: "unusable",
        detail: `Its copy was not read: ${messageOf(error)}.`,
      }),
    );
    enter(persona, thought, context);
    await pauseRound(context);
    const attempt = round.attempts.at(-1);
    const { verdict } = round.candidates.find(({ key }) => key === attempt?.candidate) ?? {};
    const unrun = thought.outcome === "no-fix" ? "no-fix" : "rejected";
    host.acknowledge(persona, {
      verdict: verdict?.kind ?? unrun,
      reason: verdict?.reason ?? attempt?.detail ?? "",
    });
  }
}
