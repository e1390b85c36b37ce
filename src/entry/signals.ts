import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Has a resource closed when the work ends. */
export type Keep = <R extends { close(): Promise<void> }>(resource: R) => R;

/** Closes what the work has opened, last first, however it ends. After a signal the process then exits. */
export async function withCleanup<T>(work: (keep: Keep) => Promise<T>): Promise<T> {
  const opened: Parameters<Keep>[0][] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closing ??= (async () => {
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
    return await work((resource) => {
      opened.push(resource);
      return resource;
    });
  } finally {
    await close();
    // Runs that a signal cut short are not errors to report.
    if (signalled) leave();
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
