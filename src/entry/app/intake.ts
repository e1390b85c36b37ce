import type { Probot } from "probot";
import { messageOf } from "../../core/text.ts";
import { within } from "./deadline.ts";
import { onEvents } from "./events.ts";
import { webhookProbot } from "./probot.ts";
import type { Services } from "./services.ts";

/** Probot answers 202 after nine seconds, which would claim that an unstored event had been taken. */
const STORE_MS = 5_000;

/** Checks a webhook's signature, and answers 200 only once its job is committed. */
export async function webhookReceiver({
  settings,
  enqueue,
  log,
}: Services): ReturnType<Probot["getNodeMiddleware"]> {
  const probot = await webhookProbot(settings, log);
  onEvents(probot, (jobs) =>
    within(STORE_MS, enqueue(jobs)).catch((error: unknown) => {
      log.error(`The database did not take an event: ${messageOf(error)}`);
      // This message goes back to the sender, so it says nothing of the database.
      const refusal = new Error("The event could not be stored. The next sweep will find it.");
      throw Object.assign(refusal, { status: 503 });
    }),
  );
  return probot.getNodeMiddleware();
}
