import { constants } from "node:os";
import { type Checkout, openCheckout, SetupError } from "../adapters/local/checkout.ts";
import { readLocalConfig } from "../adapters/local/ports-config.ts";
import { type LocalLab, localLab } from "../adapters/local/ports-lab.ts";
import { openWorkshop } from "../adapters/local/workshop.ts";
import { CONFIG_PATH, type Config } from "../core/config.ts";
import { UsageError } from "./exit.ts";
import type { LocalOptions } from "./local-options.ts";
import { Progress } from "./progress.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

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
  const opened: { close(): Promise<void> }[] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closing ??= (async () => {
      progress.stop();
      for (const resource of opened.toReversed()) await resource.close();
    })());
  let signalled: (typeof SIGNALS)[number] | undefined;
  const leave = (): never => process.exit(128 + constants.signals[signalled ?? "SIGINT"]);
  const onSignal = (signal: (typeof SIGNALS)[number]): void => {
    signalled = signal;
    close().then(leave, leave);
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);

  try {
    const checkout = await openCheckout({ cwd: process.cwd(), base: options.base });
    opened.push(checkout);
    const parsed = await readLocalConfig(checkout.root);
    if (!parsed.ok) throw new UsageError(`${CONFIG_PATH} is invalid. ${parsed.problems.join(" ")}`);
    const argv = withTestNames(command);
    const { timeout, sandbox, network = false, passEnv } = options;
    const workshop = await openWorkshop(checkout, {
      command: argv,
      timeoutMs: timeout * 1_000,
      sandbox,
      network,
      passEnv,
      env: process.env,
    });
    opened.push(workshop);
    for (const warning of workshop.warnings) progress.say(`lateral: warning: ${warning}`);
    const lab = localLab(workshop, argv, progress.during);
    return await work({ checkout, lab, config: parsed.config, progress, warnings: workshop.warnings });
  } catch (error) {
    throw error instanceof SetupError ? new UsageError(error.message) : error;
  } finally {
    await close();
    // Runs that a signal cut short are not errors to report.
    if (signalled) leave();
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}

/** Go names and counts the tests that pass only when it is asked to. */
function withTestNames(command: string[]): string[] {
  const [program, action, ...rest] = command;
  const isQuietGo =
    program === "go" && action === "test" && !rest.some((word) => /^--?(?:v|json|C)(?:=|$)/.test(word));
  return isQuietGo ? [program, action, "-v", ...rest] : command;
}
