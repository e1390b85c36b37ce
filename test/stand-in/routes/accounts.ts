import { found, ok, type Route } from "../http/route.ts";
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
