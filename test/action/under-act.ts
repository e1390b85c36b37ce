// Runs the example triage workflow under act, and prints what came of it as JSON.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { workflowsWrittenBy } from "../setup/written.ts";
import { startGitHub } from "../stand-in/index.ts";
import { runAct, workspace } from "./act.ts";
import { scriptedCi } from "./scripted-ci.ts";

const github = await startGitHub({ scriptJob: scriptedCi });
const repo = await github.createRepository({
  owner: "acme",
  name: "shop",
  files: { ...SAMPLE_FILES, ...workflowsWrittenBy("today"), ".github/workflows/preview.yml": null },
  collaborators: { alice: "write" },
});
const from = { fork: true, author: "visitor" };
const pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...SAMPLE_PUSHES[0], ...from });
for (const push of SAMPLE_PUSHES.slice(1)) await pull.push(push);
await github.idle();
await pull.publishMerge();

async function act(event: string, example = "lateral-triage.yml") {
  const payload = github.deliveries.findLast((sent) => sent.event === event)?.payload ?? {};
  const { code, log } = await runAct(github, example, { name: event, payload });
  const jobs = [...log.matchAll(/^\[.*Lateral\/([a-z]+).*Job succeeded/gm)].map(([, name]) => name);
  const comments = pull.comments.filter(({ user }) => user.endsWith("[bot]")).map(({ body }) => body);
  return { code, jobs, comments, log };
}

// The sweep calls the triage workflow from the checkout.
cpSync("examples/lateral-triage.yml", join(workspace, ".github/workflows/lateral.yml"));

const ciEnded = await act("workflow_run");
await pull.comment("alice", "Thanks for this!");
const chatter = await act("issue_comment");
await pull.comment("alice", "/lateral");
const command = await act("issue_comment");
const sweep = await act("schedule", "lateral-sweep.yml");
const button = await act("workflow_dispatch");
await github.close();
console.log(JSON.stringify({ ciEnded, chatter, command, sweep, button, violations: github.violations }));
