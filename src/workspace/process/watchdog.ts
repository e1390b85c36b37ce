import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { shortHash } from "../../core/text.ts";
import { HELPER_ENV } from "../scratch.ts";

/**
 * Reads the command's process group, waits for its input to close, and kills the group. Then it looks for what has
 * left the group. A daemon has inherited the mark, or works in the copy without a terminal, as no user's shell does.
 * A sandbox that was still starting when its parent died has the mark in its arguments.
 */
const SCRIPT = `
mark=$1 place=$2
strays() {
  [ -n "$place" ] || { grep -lsa "$mark.SANDBOX" /proc/[0-9]*/cmdline; return; }
  grep -lsa "$mark=" /proc/[0-9]*/environ
  for cwd in $(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$place/*"); do
    [ "$(sed 's/.*) //' "$(dirname "$cwd")/stat" | cut -d ' ' -f 5)" = 0 ] && echo "$cwd"
  done
}
read -r group && read -r _
[ -n "$group" ] && kill -s KILL -- "-$group"
for _ in 1 2 3 4 5 6 7 8 9 10; do
  pids=$(strays | cut -d / -f 3)
  [ -n "$pids" ] || break
  kill -s KILL $pids
done`;

export interface Watchdog {
  /** The name of a variable for the command's environment. */
  mark: string;
  watch(processGroup: number): void;
  /** Ends the command's processes, and resolves when that is done. */
  endAll(): Promise<void>;
}

/**
 * A process of its own on a pipe, which closes even when Lateral is killed outright. `place` holds the copy, and is
 * empty for a sandbox. Runs in one place never overlap, so they share a mark and their environments are alike.
 */
export function startWatchdog(place: string): Watchdog {
  const mark = `LATERAL_RUN_${shortHash(place || randomUUID())}`;
  const child = spawn("/bin/sh", ["-c", SCRIPT, "lateral-watchdog", mark, place], {
    cwd: "/",
    env: HELPER_ENV,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = new Promise<void>((resolve) =>
    child.on("error", () => resolve()).on("exit", () => resolve()),
  );
  child.stdin.on("error", () => undefined);
  return {
    mark,
    watch: (processGroup) => child.stdin.write(`${processGroup}\n`),
    endAll() {
      child.stdin.end();
      return ended;
    },
  };
}
