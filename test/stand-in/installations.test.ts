import { ProbotOctokit } from "probot";
import { expect, test } from "vitest";
import { refusedWith, scene } from "./scene.ts";

async function twoInstallations() {
  const stage = await scene(undefined, { maxPageSize: 1 });
  const { github } = stage;
  await github.createRepository({ owner: "other", name: "site", files: { a: "" }, installationId: 900 });
  const old = await github.createRepository({ owner: "acme", name: "old", files: { a: "" } });
  old.archived = true;
  const asApp = new ProbotOctokit({
    baseUrl: github.url,
    auth: { appId: github.app.id, privateKey: github.app.privateKey },
    throttle: { enabled: false },
  });
  const repositories = async () =>
    (await stage.octokit.paginate("GET /installation/repositories")).map((one) => [one.name, one.archived]);
  return { ...stage, old, asApp, repositories };
}

test("an installation sees only its own repositories, on its own quota", async () => {
  const { github, rest, asApp, repositories } = await twoInstallations();
  github.installation(900).suspendedAt = "2026-01-02T00:00:00Z";
  expect(await asApp.paginate("GET /app/installations")).toMatchObject([
    { id: github.app.installationId, account: { login: "acme" }, suspended_at: null },
    { id: 900, account: { login: "other" }, suspended_at: "2026-01-02T00:00:00Z" },
  ]);
  expect(await repositories()).toEqual([
    ["shop", false],
    ["old", true],
  ]);
  await refusedWith(404, rest.repos.get({ owner: "other", repo: "site" }));
  await refusedWith(403, asApp.rest.apps.createInstallationAccessToken({ installation_id: 900 }));
  expect([github.installation().quota.remaining, github.installation(900).quota.remaining]).toEqual([
    4997, 5000,
  ]);
});

test("removing a repository and uninstalling are announced, and end the access", async () => {
  const { github, send, old, asApp, repositories } = await twoInstallations();
  const installation = { id: github.app.installationId };
  github.removeRepository(old);
  expect(await repositories()).toEqual([["shop", false]]);
  github.uninstall();
  expect(github.deliveries).toMatchObject([
    {
      event: "installation_repositories",
      payload: { action: "removed", installation, repositories_removed: [{ full_name: "acme/old" }] },
    },
    { event: "installation", payload: { action: "deleted", installation, repositories: [{ name: "shop" }] } },
  ]);
  expect(await asApp.paginate("GET /app/installations")).toMatchObject([{ id: 900 }]);
  await refusedWith(404, asApp.rest.apps.createInstallationAccessToken({ installation_id: installation.id }));
  expect((await send("")).status).toBe(401);
});
