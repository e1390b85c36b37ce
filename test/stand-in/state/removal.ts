import { fullName, installationView, userView } from "../views/accounts.ts";
import type { Installation } from "./installation.ts";
import type { Repository } from "./repository.ts";
import type { World } from "./world.ts";

function briefView(repository: Repository) {
  return { id: repository.id, name: repository.name, full_name: fullName(repository), private: false };
}

export function uninstall(world: World, installation: Installation): void {
  installation.isDeleted = true;
  const view = installationView(world, installation);
  const repositories = world.repositories.filter((one) => one.installation === installation).map(briefView);
  world.webhooks.announce("installation", "deleted", {
    installation: view,
    repositories,
    sender: view.account,
  });
}

export function removeRepository(repository: Repository): void {
  const { world, installation } = repository;
  if (!installation) throw new Error(`${fullName(repository)} is in no installation`);
  repository.installation = null;
  world.webhooks.announce("installation_repositories", "removed", {
    installation: installationView(world, installation),
    repository_selection: "selected",
    repositories_added: [],
    repositories_removed: [briefView(repository)],
    requester: null,
    sender: userView(world, repository.owner),
  });
}
