import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { summary } from "@actions/core";
import { defaults } from "@actions/github/lib/utils";
import { inject } from "vitest";
import { parse } from "yaml";
import type { GitHub, Permissions } from "../stand-in/index.ts";
import { buildBundles, COMPILE_CACHE, DIST } from "../support/bundles.ts";
import { inProcess } from "../support/in-process.ts";
import type { Finished } from "../support/lateral-cli.ts";

export const WORKFLOW_LOGIN = "github-actions[bot]";
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const MANIFEST = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

const scratch: string = inject("sharedFolder");

/** The path of a bundle of the source as it is now. */
export async function bundle(): Promise<string> {
  await buildBundles();
  return join(DIST, "action.js");
}

/** A GITHUB_TOKEN. Without `permissions`, it has all that the App has. */
export function workflowToken(github: GitHub, permissions?: Permissions): string {
  return github.issueToken({ login: WORKFLOW_LOGIN, ...(permissions && { permissions }) });
}

export interface ActionRun {
  github: GitHub;
  event: { name: string; payload: object };
  /** Default: acme/shop. */
  repository?: string;
  inputs?: Record<string, string | number | boolean>;
  /** The job's GITHUB_TOKEN. */
  token?: string;
  /** The job's checkout. Default: an empty folder. */
  workspace?: string;
  /** Added to the runner's variables, or replacing them. */
  env?: Record<string, string>;
  /** Starts the built bundle. Otherwise the same entry point runs in this process, which only one run can do at a time. */
  bundled?: boolean;
}

export interface ActionOutcome {
  code: number | null;
  stdout: string;
  stderr: string;
  outputs: Record<string, string>;
  summary: string;
}

/** Runs the Action as a runner would, with the defaults of action.yml, against the stand-in. */
export async function runAction(run: ActionRun): Promise<ActionOutcome> {
  const { github, event, token = workflowToken(github) } = run;
  const temp = mkdtempSync(join(scratch, "job-"));
  const file = (name: string, content = "") => {
    writeFileSync(join(temp, name), content);
    return join(temp, name);
  };
  const inputs = Object.entries<{ default?: string }>(MANIFEST.inputs).map(([name, declared]) => [
    `INPUT_${name.toUpperCase()}`,
    String(run.inputs?.[name] ?? declared.default?.replace(/\$\{\{ github.token }}/, token) ?? ""),
  ]);
  const env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: temp,
    CI: "true",
    GITHUB_ACTIONS: "true",
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: run.repository ?? "acme/shop",
    GITHUB_EVENT_NAME: event.name,
    GITHUB_EVENT_PATH: file("event.json", JSON.stringify(event.payload)),
    GITHUB_RUN_ID: "1",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_JOB: "test",
    GITHUB_WORKSPACE: run.workspace ?? mkdtempSync(join(scratch, "workspace-")),
    GITHUB_OUTPUT: file("output"),
    GITHUB_STEP_SUMMARY: file("summary"),
    RUNNER_TEMP: temp,
    ...COMPILE_CACHE,
    ...Object.fromEntries(inputs),
    ...run.env,
  };
  const { code, stdout, stderr } = await (run.bundled ? startBundle : callMain)(env.GITHUB_WORKSPACE, env);
  const written = readFileSync(env.GITHUB_OUTPUT, "utf8").matchAll(/^([\w-]+)<<(\S+)\n(.*?)\n\2$/gms);
  const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  return { code, stdout, stderr, outputs, summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8") };
}

async function startBundle(cwd: string, env: Record<string, string>): Promise<Finished> {
  const child = spawn(process.execPath, [await bundle()], { cwd, env });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, "close"),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { code, stdout, stderr };
}

/** The toolkit reads the API's address once, as it loads. */
export function pointToolkitAt(url: string): void {
  defaults.baseUrl = url;
}

let calls = 0;

function callMain(cwd: string, env: Record<string, string>): Promise<Finished> {
  pointToolkitAt(env.GITHUB_API_URL);
  // The toolkit remembers the first summary's file too.
  Object.assign(summary, { _filePath: undefined });
  return inProcess(cwd, env, async () => {
    // With a new query, the module runs again.
    await import(`${join(ROOT, "src/entry/action/main.ts")}?call=${calls++}`);
    const code = Number(process.exitCode ?? 0);
    process.exitCode = undefined;
    return code;
  });
}
