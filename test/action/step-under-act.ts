// Runs the example of the workflow step under act, on a pull request's third red push, and prints the result as JSON.
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { startGitHub } from "../stand-in/index.ts";
import { runAct, workspace } from "./act.ts";
import { shallowCheckout } from "./shallow-checkout.ts";

const github = await startGitHub();
const lockfile = JSON.stringify({ name: "shop", lockfileVersion: 3, packages: { "": { name: "shop" } } });
const files = { ...SAMPLE_FILES, "package-lock.json": lockfile };
const repo = await github.createRepository({ owner: "acme", name: "shop", files });
const pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...SAMPLE_PUSHES[0] });
await pull.push(SAMPLE_PUSHES[1]);
await github.idle();
// act plays the third push's run, which stays unfinished at the stand-in.
github.holdRuns();
await pull.push(SAMPLE_PUSHES[2]);
const run = repo.runs.at(-1);
if (!run) throw new Error("The push started no run.");
await shallowCheckout(workspace, run);

const env = {
  GITHUB_RUN_ID: String(run.id),
  npm_config_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};
const result = await runAct(github, "lateral-step.yml", { name: run.event, payload: run.payload }, env);
await github.close();
const comments = pull.comments.map(({ body }) => body);
console.log(JSON.stringify({ ...result, comments, head: pull.head, violations: github.violations }));
