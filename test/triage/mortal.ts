import { startEngine, type Wiring } from "../fleet/engine.ts";
import type { Fleet } from "../fleet/fleet.ts";

const never = new Promise<never>(() => undefined);

/**
 * An engine that dies once the chosen write has taken effect: it sees no reply and sends nothing more, not even
 * from a `catch`. A write is any request to GitHub but a GET, or a request to the model.
 */
export function mortalEngine(
  fleet: Fleet,
  isFatalWrite: (write: string, number: number) => boolean,
  wiring: Wiring,
) {
  const writes: string[] = [];
  const inFlight = new Set<Promise<unknown>>();
  const death = Promise.withResolvers<"died">();
  let isDead = false;

  async function send<T>(write: string | null, request: () => Promise<T>): Promise<T> {
    if (isDead) return never;
    const isFatal = write !== null && isFatalWrite(write, writes.push(write));
    isDead = isFatal;
    const reply = request();
    inFlight.add(reply);
    await Promise.allSettled(isFatal ? inFlight : [reply]);
    inFlight.delete(reply);
    if (isFatal) death.resolve("died");
    return isDead ? never : reply;
  }

  const engine = startEngine(fleet, {
    ...wiring,
    requester: (real) => ({
      request: (route, params) =>
        send(route.startsWith("GET ") ? null : route.replace("/repos/{owner}/{repo}", ""), () =>
          real.request(route, params),
        ),
    }),
    model: (real) => ({
      name: real.name,
      complete: (request) => send("model", () => real.complete(request)),
    }),
  });
  return { engine, writes, died: death.promise };
}
