import type { Installation } from "../state/installation.ts";
import type { Repository, RepositoryName } from "../state/repository.ts";
import type { World } from "../state/world.ts";

/** Pages for people are never fetched, so they get a host that is reserved for examples. */
export const WEB = "https://github.example";

type Named = Pick<RepositoryName, "owner" | "name">;

export const fullName = ({ owner, name }: Named) => `${owner}/${name}`;
export const webUrl = (repository: Named) => `${WEB}/${fullName(repository)}`;
export const apiUrl = (repository: Repository) => `${repository.world.url}/repos/${fullName(repository)}`;

export function userView(world: World, login: string) {
  const user = world.user(login);
  const slug = encodeURIComponent(user.login);
  return {
    id: user.id,
    login: user.login,
    type: user.isBot ? "Bot" : "User",
    url: `${world.url}/users/${slug}`,
    html_url: `${WEB}/${slug}`,
  };
}

export function appView(world: World) {
  const { id, slug, permissions, events } = world.app;
  const created = "2026-01-01T00:00:00Z";
  return {
    id,
    slug,
    name: "Lateral",
    owner: userView(world, "lateral-maintainers"),
    html_url: `${WEB}/apps/${slug}`,
    permissions,
    events,
    created_at: created,
    updated_at: created,
  };
}

export function installationView(
  world: World,
  { id, owner = "nobody", createdAt, suspendedAt }: Installation,
) {
  const { app } = world;
  const account = userView(world, owner);
  return {
    id,
    account,
    app_id: app.id,
    app_slug: app.slug,
    target_id: account.id,
    target_type: account.type,
    repository_selection: "selected",
    permissions: app.permissions,
    events: app.events,
    created_at: createdAt,
    updated_at: createdAt,
    suspended_at: suspendedAt,
    suspended_by: suspendedAt ? account : null,
  };
}

/** `shown` is the repository itself or one of its forks. */
export function repositoryView(repository: Repository, shown: RepositoryName = repository) {
  return {
    id: shown.id,
    name: shown.name,
    full_name: fullName(shown),
    owner: userView(repository.world, shown.owner),
    fork: shown.isFork,
    archived: repository.archived,
    private: false,
    visibility: "public",
    default_branch: repository.defaultBranch,
    url: `${repository.world.url}/repos/${fullName(shown)}`,
    html_url: webUrl(shown),
    created_at: repository.createdAt,
    updated_at: repository.createdAt,
    pushed_at: repository.createdAt,
  };
}

export function associationOf(repository: Repository, login: string): string {
  if (login === repository.owner) return "OWNER";
  return Object.hasOwn(repository.collaborators, login) ? "COLLABORATOR" : "NONE";
}
