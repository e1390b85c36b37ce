import { vi } from "vitest";
import { readEvent } from "../../src/entry/hooks/events.ts";
import { follow } from "../../src/entry/hooks/follow.ts";
import { checksIn } from "../../src/triage/agent/checks.ts";

/** The hook's work on one event, without a process of its own. */
export async function followEvent(json: string, env: { XDG_STATE_HOME: string }) {
  vi.stubEnv("XDG_STATE_HOME", env.XDG_STATE_HOME);
  const { ran, ...event } = readEvent(json);
  const checks = ran && checksIn(ran.line);
  if (!ran || !checks) throw new Error("That is no check.");
  const { note } = await follow(
    { ...event, ran, ...ran, ...checks },
    () => import("../../src/entry/hooks/slow-work.ts"),
  );
  return note ?? null;
}
