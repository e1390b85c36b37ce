/** Where Lateral keeps what outlives a command. It is never in the project. */
export function stateFolder(): string {
  const { XDG_STATE_HOME, HOME, USERPROFILE } = process.env;
  return `${XDG_STATE_HOME || `${HOME || USERPROFILE || "/tmp"}/.local/state`}/lateral`;
}
