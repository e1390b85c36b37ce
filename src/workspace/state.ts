import { homedir } from "node:os";
import { join } from "node:path";

/** Where Lateral keeps what outlives a command. It is never in the project. */
export function stateFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "lateral");
}
