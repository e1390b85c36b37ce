import { resolve } from "node:path";
import { type Checkout, openCheckout } from "../../../workspace/checkout.ts";
import { type LocalLab, localLab, withTestNames } from "../../../workspace/ports/lab.ts";
import { openWorkspace } from "../../../workspace/workspace.ts";
import type { Keep } from "../../signals.ts";
import type { ActionEnvironment } from "../environment.ts";

const INSTALL_SANDBOX = "sudo apt-get install -y bubblewrap";
/** Ubuntu 24.04 forbids the namespaces that bubblewrap needs until this is run. */
const ALLOW_SANDBOX = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";
const NO_SANDBOX = `A model's patch is not run without a sandbox. Add a step before Lateral's that runs \`${INSTALL_SANDBOX}\` and \`${ALLOW_SANDBOX}\`, or set \`sandbox: false\`.`;
/** Not even `pass-env` hands these over. */
const RUNNERS_OWN = /^(?:INPUT_|ACTIONS_|GITHUB_(?:ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$)/i;

/** The base is found later: a shallow checkout does not have it. */
export function openJobsCheckout({ workspace, inputs }: ActionEnvironment): Promise<Checkout> {
  return openCheckout({ cwd: resolve(workspace, inputs["working-directory"]), base: "HEAD" });
}

/** The step's command as a check with the job's name. Its runs stop when `outOfTime` fires. */
export async function openLab(
  { inputs, log, deadline, now }: ActionEnvironment,
  checkout: Checkout,
  { name, outOfTime, keep }: { name: string; outOfTime: AbortSignal; keep: Keep },
): Promise<LocalLab> {
  const script = withTestNames((inputs.command ?? "").split(" ")).join(" ");
  const workshop = keep(
    await openWorkspace(checkout, {
      // How the runner starts a `run:` step that names no shell.
      command: ["bash", "-e", "-c", script],
      // A patch that hangs must leave time for the others.
      timeoutMs: Math.max(1_000, (deadline - now()) / 3),
      sandbox: inputs.sandbox,
      network: inputs.network,
      passEnv: inputs["pass-env"].filter((variable) => !RUNNERS_OWN.test(variable)),
      sandboxPaths: inputs["sandbox-paths"],
      env: process.env,
    }),
  );
  outOfTime.addEventListener("abort", () => void workshop.close());
  for (const warning of workshop.warnings) log.warning(warning);
  const lab = localLab(workshop, checkout.head, ["bash", "-e", "-c", script], [name], (_, work) => work);
  return inputs.sandbox && !workshop.sandboxed ? { ...lab, barsModels: NO_SANDBOX } : lab;
}
