import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, oneLine } from "../../../core/text.ts";
import { findProgram } from "../../../workspace/process/programs.ts";
import type { Log } from "../log.ts";

/** An image's package index can name files that the mirrors have dropped. */
const UPDATE = "sudo apt-get update";
const INSTALL = "sudo apt-get install -y bubblewrap";
/** Ubuntu 24.04 forbids the namespaces that bubblewrap needs until this is run. */
const ALLOW = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";
const PROBE = "bwrap --unshare-all --ro-bind / / /bin/sh -c :";
const COMMAND_MS = 120_000;

const NOT_ASKED = "It was not asked, since a model's patch is not run without a sandbox.";
export const SANDBOX_MISSING: string = `${NOT_ASKED} On this runner, run \`${UPDATE}\`, \`${INSTALL}\` and \`${ALLOW}\` before Lateral's step, or set \`sandbox: false\`.`;
export const SANDBOX_FAILED: string = `${NOT_ASKED} Lateral could not set bubblewrap up, and the job's log says why. Run the job on Ubuntu and outside a container, or set \`sandbox: false\`.`;

/** Only a machine that GitHub throws away after the job may be changed. */
export function isHostedLinux(env: NodeJS.ProcessEnv): boolean {
  return env.RUNNER_ENVIRONMENT === "github-hosted" && process.platform === "linux";
}

/** Makes bubblewrap work, with the fewest changes. */
export async function installSandbox(env: NodeJS.ProcessEnv, log: Log): Promise<void> {
  /** Null when it went well. */
  function troubleOf(command: string): Promise<string | null> {
    const [program = "", ...args] = command.split(" ");
    const running = promisify(execFile)(program, args, {
      env,
      cwd: "/",
      timeout: COMMAND_MS,
      maxBuffer: 2 ** 24,
    });
    running.child.stdin?.end();
    return running.then(
      () => null,
      (error: { stderr?: string }) => oneLine(error.stderr?.slice(-300) || messageOf(error), 300),
    );
  }
  async function change(command: string): Promise<boolean> {
    log.info(`Running \`${command}\` for the sandbox.`);
    const trouble = await troubleOf(command);
    // One broken source fails the update, though the others have been read.
    if (trouble !== null) log[command === UPDATE ? "info" : "warning"](`\`${command}\` failed: ${trouble}`);
    return trouble === null;
  }

  if (findProgram("bwrap", "/", env) === null) {
    await change(UPDATE);
    if (!(await change(INSTALL))) return;
  }
  if ((await troubleOf(PROBE)) !== null) await change(ALLOW);
}
