import { messageOf } from "../../../core/text.ts";
import { GitHubError } from "../api.ts";
import type { Checkup } from "../setup/checkup.ts";

export function line(
  name: Checkup["name"],
  status: Checkup["status"],
  summary: string,
  ...details: string[]
): Checkup {
  return { name, status, summary, details };
}

/** What GitHub said, and what to change. `otherwise` is for a refusal that no permission explains. */
export function troubleWith(error: unknown, permission: string, otherwise = ""): string {
  const said = messageOf(error);
  if (!(error instanceof GitHubError)) return said;
  if (error.status === 401) return `${said} The token is wrong or has expired, so replace it.`;
  if (!error.refusal) return `${said} That is no fault of the set-up if it passes, so try again later.`;
  if (said.includes("Lateral needs the permission")) return said;
  // A classic token is told that what it may not touch does not exist.
  const mayBePermission = error.status === 403 || error.status === 404;
  const grant = mayBePermission ? `Give the token this repository, with \`${permission}\`.` : "";
  return [said, grant, otherwise].filter(Boolean).join(" ");
}
