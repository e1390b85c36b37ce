import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { DomUtils, parseDocument } from "htmlparser2";
import { expect, onTestFinished, test, vi } from "vitest";
import { readSettings } from "../../src/entry/app/settings.ts";
import { createApp } from "../stand-in/state/app.ts";
import { appManifestSchema } from "../stand-in/state/app-manifest.ts";
import { freePort } from "../support/free-port.ts";

const ROOT = join(import.meta.dirname, "../..");

/** Starts the App in a fresh clone. With no PATH, Probot cannot fetch its client for smee.io. */
async function firstStart(env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "lateral-new-app-"));
  for (const file of ["app.yml", "package.json"]) cpSync(join(ROOT, file), join(cwd, file));
  const PORT = String(await freePort());
  const child = spawn(process.execPath, [join(ROOT, "src/entry/app/main.ts")], {
    cwd,
    env: { PATH: cwd, HOST: "127.0.0.1", PORT, ...env },
  });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
    rmSync(cwd, { recursive: true });
  });
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
  const url = `http://127.0.0.1:${PORT}`;
  const page = await vi.waitFor(async () => parseDocument(await (await fetch(url)).text()), 60_000);
  const attribute = (tag: string, name: string) => DomUtils.getElementsByTagName(tag, page)[0].attribs[name];
  const manifest = appManifestSchema.parse(JSON.parse(attribute("button", "value")));
  return { cwd, manifest, action: attribute("form", "action"), printed: () => printed };
}

test("the page posts a manifest that GitHub takes, and asks nothing of smee.io", async () => {
  const { manifest, action, printed } = await firstStart();
  expect(action).toBe("https://github.com/settings/apps/new");
  expect(manifest).toMatchObject({
    public: false,
    hook_attributes: { url: "https://example.invalid/api/github/webhooks" },
    default_events: ["check_run", "issue_comment", "pull_request", "status", "workflow_run"],
  });
  expect(printed()).toContain("GH_ORG");
  expect(printed()).not.toMatch(/smee/i);
});

test("an organisation's App gets its webhook's address, and the keys that come back are valid settings", async () => {
  const { privateKey, webhookSecret } = createApp({});
  const github = createServer((request, response) => {
    const client = { client_id: "client", client_secret: "secret" };
    const app = {
      ...client,
      id: 7,
      pem: privateKey,
      webhook_secret: webhookSecret,
      html_url: "http://127.0.0.1/app",
    };
    const status = request.url === "/api/v3/app-manifests/abc/conversions" ? 201 : 404;
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(app));
  });
  const port = await freePort();
  await once(github.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => void github.close().closeAllConnections());
  const hook = "https://lateral.acme.example/api/github/webhooks";
  const server = { GHE_HOST: `127.0.0.1:${port}`, GHE_PROTOCOL: "http" };
  const { cwd, manifest, action, printed } = await firstStart({
    ...server,
    GH_ORG: "acme",
    WEBHOOK_PROXY_URL: hook,
  });

  expect(action).toBe(`http://127.0.0.1:${port}/organizations/acme/settings/apps/new`);
  expect(manifest.hook_attributes.url).toBe(hook);
  const back = await fetch(`${manifest.redirect_url}?code=abc`, { redirect: "manual" });
  expect(back.status, printed()).toBe(302);
  const settings = readSettings(parseEnv(readFileSync(join(cwd, ".env"), "utf8")));
  expect(settings).toMatchObject({ APP_ID: 7, WEBHOOK_SECRET: webhookSecret });
  expect(printed()).not.toMatch(/smee/i);
});
