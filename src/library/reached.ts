import type { RoundEvent } from "../core/events.ts";
import type { LogReading } from "../core/failure.ts";
import type { Check } from "../core/history.ts";
import { SetupError } from "../core/setup-error.ts";
import { oneLine } from "../core/text.ts";
import { obstacleIn } from "../logs/obstacle.ts";
import type { CommandCheck } from "../workspace/check-runner.ts";
import type { LocalWorkspace } from "../workspace/workspace.ts";

/** How the caller spells the sandbox's two settings. */
export interface SettingNames {
  paths: string;
  network: string;
}

export interface Reach {
  workspace: Pick<LocalWorkspace, "sandboxed" | "hiddenPathsIn">;
  names: SettingNames;
  /** Runs of other code, such as the base. A fault that they all share is not in the code. Null is "unknown". */
  others: (() => Promise<Check | null>)[];
  onEvent(event: RoundEvent): void;
}

/** Throws if a failed command never reached its checks, since no patch could be told from another then. */
export async function requireChecksReached(check: CommandCheck, reach: Reach): Promise<void> {
  const { workspace, names, others, onEvent } = reach;
  const { reading, name } = check;
  if (!reading) return;
  async function isShared(shows: (other: LogReading) => boolean): Promise<boolean> {
    for (const run of others) {
      const other = (await run())?.reading;
      if (!other || !shows(other)) return false;
    }
    return true;
  }

  const [hidden] = workspace.hiddenPathsIn(reading.excerpt);
  if (hidden !== undefined) {
    const message = `the sandbox does not show '${hidden}', which \`${name}\` asked for. If it needs that, add it with ${names.paths}.`;
    const isCause =
      check.ended === "not-started" ||
      workspace.hiddenPathsIn(reading.failures.map((failure) => failure.message).join("\n")).length > 0 ||
      (await isShared(({ excerpt }) => workspace.hiddenPathsIn(excerpt).includes(hidden)));
    if (isCause) throw new SetupError(message, reading.excerpt);
    onEvent({ type: "warning", message });
  }

  const outside = workspace.sandboxed
    ? ` If it works outside Lateral, the sandbox lacks something: see ${names.paths} and ${names.network}.`
    : "";
  if (check.ended === "not-started") {
    const message = `\`${name}\` could not be started. Check that it and its interpreter run here.${outside}`;
    throw new SetupError(message, reading.excerpt);
  }
  const obstacle = obstacleIn(reading);
  // An obstacle with a place in the code may be the change's own, unless the others meet that very one.
  const isInCode = reading.failures.some(({ location }) => location !== null);
  const isLike = (other: string | null): boolean => (isInCode ? other === obstacle : other !== null);
  if (obstacle !== null && (await isShared((other) => isLike(obstacleIn(other))))) {
    throw new SetupError(
      `\`${name}\` never reached its checks (${oneLine(obstacle, 200)}). Check its spelling and the folder, and install or build the project first.${outside}`,
      reading.excerpt,
    );
  }
}
