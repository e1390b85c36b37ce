import { paged } from "../http/paging.ts";
import { created, found, Refusal, type Route } from "../http/route.ts";
import { allows, type Permissions } from "../state/app.ts";
import { timestamp } from "../state/clock.ts";
import { installationView, repositoryView } from "../views/accounts.ts";

export const installationRoutes: Route[] = [
  {
    route: "GET /app/installations",
    needs: "jwt",
    handle(call) {
      const { world } = call;
      const live = [...world.installations.values()].filter(({ isDeleted }) => !isDeleted);
      return paged(call, live, (page) => page.map((installation) => installationView(world, installation)));
    },
  },
  {
    route: "POST /app/installations/{installation_id}/access_tokens",
    needs: "jwt",
    handle({ world, params, body }) {
      const { app } = world;
      const installation = found(world.installations.get(Number(params.installation_id)));
      if (installation.isDeleted) throw new Refusal(404, "Not Found");
      if (installation.suspendedAt) throw new Refusal(403, "This installation has been suspended");
      const { permissions: asked = app.permissions } = (body ?? {}) as { permissions?: Permissions };
      if (!Object.entries(asked).every(([name, level]) => allows(app.permissions, `${name}=${level}`))) {
        throw new Refusal(422, "The permissions requested are not granted to this installation.");
      }
      const granted = { metadata: "read", ...asked } as const;
      const { token, permissions, expiresAt } = world.issueToken(app.login, granted, installation);
      return created({ token, permissions, expires_at: timestamp(expiresAt), repository_selection: "all" });
    },
  },
  {
    route: "GET /installation/repositories",
    needs: "metadata=read",
    handle(call) {
      const own = call.world.repositories.filter(
        ({ installation }) => installation === call.caller.installation,
      );
      return paged(call, own, (page) => ({
        total_count: own.length,
        repositories: page.map((repository) => repositoryView(repository)),
      }));
    },
  },
];
