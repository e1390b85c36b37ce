// Runs the example triage workflow under act, and prints what came of it as JSON. act opens a socket towards a
// public address at every start, so this refuses to run where there is any network but loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { startGitHub } from "../stand-in/index.ts";
import { scriptedCi } from "./scripted-ci.ts";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("Run this under `bwrap --unshare-net`.");
}

const [bundle = "", home = ""] = process.argv.slice(2);
const root = join(import.meta.dirname, "../..");
const action = join(home, "action");
const workspace = join(home, "shop");
const workflow = readFileSync(join(root, "examples/lateral-triage.yml"), "utf8");
mkdirSync(workspace);
writeFileSync(join(workspace, "lateral.yml"), workflow);
cpSync(bundle, join(action, "dist/action.js"));
cpSync(join(root, "package.json"), join(action, "package.json"));
// The workflow runs as published. Only the Action's default pause between polls is shortened.
const manifest = readFileSync(join(root, "action.yml"), "utf8");
writeFileSync(join(action, "action.yml"), manifest.replace('default: "20"', 'default: "0.1"'));

const github = await startGitHub({ scriptJob: scriptedCi });
const repo = await github.createRepository({
  owner: "acme",
  name: "shop",
  files: SAMPLE_FILES,
  collaborators: { alice: "write" },
});
const from = { fork: true, author: "visitor" };
const pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...SAMPLE_PUSHES[0], ...from });
for (const push of SAMPLE_PUSHES.slice(1)) await pull.push(push);
await github.idle();
await pull.publishMerge();

async function act(event: string) {
  const payload = github.deliveries.findLast((sent) => sent.event === event)?.payload ?? {};
  writeFileSync(join(home, "event.json"), JSON.stringify(payload));
  const flags = [
    [event, "-W", "lateral.yml", "-e", join(home, "event.json"), "-P", "ubuntu-latest=-self-hosted"],
    ["--local-repository", `${/uses: (\S+)/.exec(workflow)?.[1]}=${action}`, "--action-offline-mode"],
    ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    [
      "--container-daemon-socket",
      "-",
      "-s",
      `GITHUB_TOKEN=${github.issueToken({ login: "github-actions[bot]" })}`,
    ],
    ["--env", `GITHUB_API_URL=${github.url}`, "--env", "GITHUB_REPOSITORY=acme/shop"],
  ];
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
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
  // act remarks at every step that the workspace is no git repository.
  const log = output.join("\n").replace(/^.*git (repository|revision).*\n/gm, "");
  const jobs = [...log.matchAll(/^\[Lateral\/([a-z]+).*Job succeeded/gm)].map(([, name]) => name);
  const comments = pull.comments.filter(({ user }) => user.endsWith("[bot]")).map(({ body }) => body);
  return { code, jobs, comments, log };
}

const ciEnded = await act("workflow_run");
await pull.comment("alice", "Thanks for this!");
const chatter = await act("issue_comment");
await pull.comment("alice", "/lateral");
const command = await act("issue_comment");
const sweep = await act("schedule");
await github.close();
console.log(JSON.stringify({ ciEnded, chatter, command, sweep, violations: github.violations }));
