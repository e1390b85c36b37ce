// act opens a socket towards a public address at every start, so this refuses to load where there is any network
// but loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { PLACEHOLDER_ACTION } from "../../src/platforms/github/setup/triage-workflow.ts";
import type { GitHub } from "../stand-in/index.ts";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("Run this under `bwrap --unshare-net`.");
}

const [bundle = "", home = ""] = process.argv.slice(2);
const root = join(import.meta.dirname, "../..");
const action = join(home, "action");
const bin = join(home, "bin");
export const workspace = join(home, "shop");
for (const folder of [workspace, bin]) mkdirSync(folder);
cpSync(bundle, join(action, "dist/action.js"));
cpSync(join(root, "package.json"), join(action, "package.json"));
// Workflows run as published. Only the Action's default pause between polls is shortened.
const manifest = readFileSync(join(root, "action.yml"), "utf8");
writeFileSync(join(action, "action.yml"), manifest.replace('default: "20"', 'default: "0.1"'));
// The jobs run on this machine, which they must not change.
writeFileSync(join(bin, "sudo"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });

/** Runs a workflow from `examples/` in `workspace`, against the stand-in. */
export async function runAct(
  github: GitHub,
  example: string,
  event: { name: string; payload: object },
  env: Record<string, string> = {},
) {
  const workflow = join(root, "examples", example);
  writeFileSync(join(home, "event.json"), JSON.stringify(event.payload));
  const token = github.issueToken({ login: "github-actions[bot]" });
  const variables = { GITHUB_API_URL: github.url, GITHUB_REPOSITORY: "acme/shop", ...env };
  const flags = [
    [event.name, "-W", workflow, "-e", join(home, "event.json"), "-P", "ubuntu-latest=-self-hosted"],
    ["--local-repository", `${PLACEHOLDER_ACTION}=${action}`, "--action-offline-mode"],
    ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    ["--container-daemon-socket", "-", "-s", `GITHUB_TOKEN=${token}`],
    Object.entries(variables).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
  ];
  const PATH = `${bin}:${dirname(process.execPath)}:${process.env.PATH}`;
  const child = spawn("act", flags.flat(), {
    cwd: workspace,
    env: { PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: "1" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [[code], ...output] = await Promise.all([
    once(child, "close"),
    text(child.stdout),
    text(child.stderr),
  ]);
  // act remarks at every step when the workspace is no git repository.
  return {
    code,
    log: output.join("\n").replace(/^(?!.*Lateral could not).*git (repository|revision).*\n/gm, ""),
  };
}
