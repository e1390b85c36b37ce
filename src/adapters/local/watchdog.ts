import { spawn } from "node:child_process";
import { HELPER_ENV } from "./scratch.ts";

/**
 * Reads the command's process group, waits for its input to close, and kills the group. A daemon that has left the
 * group is known by a variable that it inherited, or by working in the copy without a terminal, as no user's shell does.
 */
const SCRIPT = String.raw`
read -r group && read -r _
[ -n "$group" ] && kill -s KILL -- "-$group"
[ -n "$1" ] || exit 0
for _ in 1 2 3 4 5 6 7 8 9 10; do
  strays=$({
    grep -lsa "$1=" /proc/[0-9]*/environ
    for cwd in $(find /proc/[0-9]*/cwd -maxdepth 0 \( -lname "$2" -o -lname "$2/*" \)); do
      [ "$(sed 's/.*) //' "$(dirname "$cwd")/stat" | cut -d ' ' -f 5)" = 0 ] && echo "$cwd"
    done
  } | cut -d / -f 3)
  [ -n "$strays" ] || break
  kill -s KILL $strays
done`;

/** How to find the processes of a command that has no process namespace of its own. */
export interface Traces {
  variable: string;
  folder: string;
}

export interface Watchdog {
  watch(processGroup: number): void;
  /** Ends the command's processes, and resolves when that is done. */
  endAll(): Promise<void>;
}

/** A process of its own on a pipe, which closes even when Lateral is killed outright. */
export function startWatchdog(traces: Traces | null): Watchdog {
  const args = ["-c", SCRIPT, "lateral-watchdog", traces?.variable ?? "", traces?.folder ?? ""];
  const child = spawn("/bin/sh", args, {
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
    watch: (processGroup) => child.stdin.write(`${processGroup}\n`),
    endAll() {
      child.stdin.end();
      return ended;
    },
  };
}
