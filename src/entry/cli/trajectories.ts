import { appendFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RoundEvent } from "../../core/events.ts";
import { messageOf } from "../../core/text.ts";
import { printable } from "../../report/terminal/style.ts";
import { stateFolder } from "../../workspace/state.ts";
import type { Progress } from "./progress.ts";

const RUNS_KEPT = 20;

/** Shows each event, and writes each persona's trajectory to a file. By default, that is outside the project. */
export function keepingTrajectories(
  given: string | undefined,
  progress: Progress,
): (event: RoundEvent) => void {
  const runs = stateFolder();
  const folder = resolve(given ?? join(runs, `run-${new Date().toISOString().replaceAll(":", "-")}`));
  const begun = new Set<string>();
  return (event) => {
    progress.show(event);
    if (event.type !== "trajectory") return;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const text = event.text.split("\n").map(printable).join("\n");
      appendFileSync(join(folder, `${event.persona}.md`), text, {
        flag: begun.has(event.persona) ? "a" : "w",
      });
      if (begun.size === 0) progress.say(`What each persona did is written to ${folder}`);
      begun.add(event.persona);
      for (const old of given
        ? []
        : readdirSync(runs)
            .filter((name) => name.startsWith("run-"))
            .sort()
            .slice(0, -RUNS_KEPT))
        rmSync(join(runs, old), { recursive: true, force: true });
    } catch (error) {
      progress.say(
        `lateral: warning: a trajectory was not kept (${messageOf(error)}). Name another folder with --trajectories.`,
      );
    }
  };
}
