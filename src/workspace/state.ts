import { homedir } from "node:os";

/** Where Lateral keeps what outlives a command. */
export function stateFolder(): string {
  const chosen = process.env.XDG_STATE_HOME;
  // A relative one would lie in the project.
  return `${chosen?.startsWith("/") ? chosen : `${homedir()}/.local/state`}/lateral`;
}
