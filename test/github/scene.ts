import { expect, onTestFinished } from "vitest";
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { GitHubConnector } from "../../src/platforms/github/connect.ts";
import { decodeLedger } from "../../src/triage/ledger-block.ts";
import { scriptedCi } from "../action/scripted-ci.ts";
import { tickWith } from "../fleet/engine.ts";
import { plainClient } from "../fleet/plain-client.ts";
import { type FileChanges, type Options, type Permissions, startGitHub } from "../stand-in/index.ts";
import { type ModelScript, startModelServer } from "../support/model-server.ts";

/** What the App and the triage workflow had before they read checks and statuses. */
export const OLD_PERMISSIONS: Permissions = {
  actions: "write",
  contents: "write",
  issues: "write",
  pull_requests: "write",
};
export const PERMISSIONS: Permissions = { ...OLD_PERMISSIONS, checks: "read", statuses: "read" };

export interface TickSceneOptions extends Options {
  files?: FileChanges;
  model?: ModelScript;
}

/** One pull request in the sample repository, and ticks on it with nothing around them. */
export async function tickScene({ files, model: script, ...options }: TickSceneOptions = {}) {
  const github = await startGitHub({
    lean: true,
    scriptJob: scriptedCi,
    permissions: PERMISSIONS,
    ...options,
  });
  const server = script && (await startModelServer(script));
  const model = server
    ? modelFromEnvironment({ OPENAI_BASE_URL: server.url, LATERAL_MODEL: "scripted" })
    : null;
  onTestFinished(async () => {
    await Promise.all([server?.close(), github.close()]);
    expect(github.violations).toEqual([]);
  });
  const repo = await github.createRepository({
    owner: "acme",
    name: "shop",
    files: Object.fromEntries(
      Object.entries({ ...SAMPLE_FILES, ...files }).filter(([, text]) => text !== null),
    ),
    collaborators: { alice: "write" },
  });
  await github.idle();
  let client = plainClient(github.url, github.issueToken());
  const connector = new GitHubConnector();
  const routes: string[] = [];
  github.onRequest(({ route }) => routes.push(route.replace("/repos/{owner}/{repo}", "")));
  const pull = () => repo.pulls[0];
  const body = () => pull().comments.find(({ user }) => user === github.app.login)?.body ?? "";

  async function look() {
    const ports = connector.ports(connector.api(client, { owner: "acme", repo: "shop" }), 1, {
      login: github.app.login,
      personas: ["hacker"],
    });
    return tickWith(ports, { model });
  }

  /** Makes the sample's next push, and lets its runs end. */
  async function push(change = SAMPLE_PUSHES[pushes]) {
    pushes += 1;
    await (pull()?.push(change) ?? repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...change }));
    await github.idle();
    return pull().head;
  }
  let pushes = 0;

  return {
    github,
    repo,
    routes,
    renewToken() {
      client = plainClient(github.url, github.issueToken());
    },
    pull,
    push,
    look,
    async pushThrice(afterEach: (sha: string, index: number) => void = () => undefined) {
      for (const index of [0, 1, 2]) afterEach(await push(), index);
    },
    /** What a tick decides, in one line. */
    async decided() {
      const { directive, reason } = (await look()).decision;
      return `${directive}: ${reason}`;
    },
    async settle() {
      for (let ticks = 0; (await look()).wakeAt !== null; ticks++) {
        expect(ticks).toBeLessThan(50);
        await github.idle();
      }
    },
    comment: () => body().replace(/^<!--.*-->\s*/, ""),
    ledger: () => decodeLedger(body()).ledger,
    gateRuns: () => repo.runs.filter(({ event }) => event === "workflow_dispatch"),
  };
}

export const settings = (text: string) => ({ ".github/lateral.yml": text });
/** Lateral still says what it sees, but starts nothing. */
export const DRY_RUN = settings("mode: dry-run");
