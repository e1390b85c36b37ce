import { created, found, ok, Refusal, type Route } from "../http/route.ts";
import { allows, type Permissions } from "../state/app.ts";
import { timestamp } from "../state/clock.ts";
import { appView, repositoryView, userView } from "../views/accounts.ts";

const PERMISSION_OF_ROLE = {
  admin: "admin",
  maintain: "write",
  write: "write",
  triage: "read",
  read: "read",
};

export const accountRoutes: Route[] = [
  { route: "GET /app", needs: "jwt", handle: ({ world }) => ok(appView(world)) },
  {
    route: "POST /app/installations/{installation_id}/access_tokens",
    needs: "jwt",
    handle({ world, params, body }) {
      const { app } = world;
      if (Number(params.installation_id) !== app.installationId) throw new Refusal(404, "Not Found");
      const { permissions: asked = app.permissions } = (body ?? {}) as { permissions?: Permissions };
      if (!Object.entries(asked).every(([name, level]) => allows(app.permissions, `${name}=${level}`))) {
        throw new Refusal(422, "The permissions requested are not granted to this installation.");
      }
      const { token, permissions, expiresAt } = world.issueToken(app.login, { metadata: "read", ...asked });
      return created({ token, permissions, expires_at: timestamp(expiresAt), repository_selection: "all" });
    },
  },
  {
    route: "GET /repos/{owner}/{repo}",
    needs: "metadata=read",
    handle: ({ repository }) => ok(repositoryView(repository)),
  },
  {
    route: "GET /repos/{owner}/{repo}/collaborators/{username}/permission",
    needs: "metadata=read",
    handle({ world, repository, params: { username = "" } }) {
      const { login } = found(world.users.get(username.toLowerCase()), `${username} is not a user`);
      // Anyone can read a public repository.
      const role = new Map(Object.entries(repository.collaborators)).get(login) ?? "read";
      const user = { ...userView(world, login), role_name: role };
      return ok({ permission: PERMISSION_OF_ROLE[role], role_name: role, user });
    },
  },
];
