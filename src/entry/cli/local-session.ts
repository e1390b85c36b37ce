import { type Config, requireValid } from "../../core/config.ts";
import { type Checkout, openCheckout } from "../../workspace/checkout.ts";
import { type LocalLab, localLab, withTestNames } from "../../workspace/ports/lab.ts";
import { readLocalConfig } from "../../workspace/settings.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { withCleanup } from "../signals.ts";
import type { LocalOptions } from "./local-options.ts";
import { Progress } from "./progress.ts";

export interface LocalSession {
  checkout: Checkout;
  lab: LocalLab;
  config: Config;
  progress: Progress;
  /** What the user was warned of, such as a missing sandbox. */
  warnings: string[];
}

/** Opens the user's checkout and a place to run their command, and removes both however the work ends. */
export async function withLocalSession<T>(
  command: string[],
  options: LocalOptions,
  work: (session: LocalSession) => Promise<T>,
): Promise<T> {
  const progress = new Progress();
  const quiet = { close: async (): Promise<void> => progress.stop() };
  return withCleanup(async (keep) => {
    keep(quiet);
    const checkout = keep(await openCheckout({ cwd: process.cwd(), base: options.base }));
    const config = requireValid(await readLocalConfig(checkout.root));
    const argv = withTestNames(command);
    const { timeout, sandbox, network = false, passEnv } = options;
    const workshop = keep(
      await openWorkspace(checkout, {
        command: argv,
        timeoutMs: timeout * 1_000,
        sandbox,
        network,
        passEnv,
        sandboxPaths: options.sandboxPath,
        env: process.env,
      }),
    );
    // The progress line goes before the runs are stopped.
    keep(quiet);
    for (const warning of workshop.warnings) progress.say(`lateral: warning: ${warning}`);
    const lab = localLab(workshop, checkout.head, argv, argv, progress.during);
    return work({ checkout, lab, config, progress, warnings: workshop.warnings });
  });
}
