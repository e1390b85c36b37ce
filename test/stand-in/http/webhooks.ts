import { createHmac, randomUUID } from "node:crypto";
import { extract } from "../spec/extract.ts";
import { fill } from "../spec/fill.ts";
import { checkWebhook } from "../spec/validate.ts";
import type { Repository } from "../state/repository.ts";
import type { World } from "../state/world.ts";
import { repositoryView, userView } from "../views/accounts.ts";

const TIME_LIMIT_MS = 10_000;

export interface Delivery {
  id: string;
  event: string;
  payload: { action?: string } & Record<string, unknown>;
  /** The receiver's answer. Null if it has not answered, could not be reached, or the delivery was dropped. */
  status: number | null;
}

/** A delivery, ready to be posted. */
export interface SignedWebhook {
  id: string;
  name: string;
  body: string;
  headers: Record<string, string>;
}

const nameOf = (event: string, action?: string) => (action ? `${event}.${action}` : event);

/** Deliveries do not wait for one another, so they can arrive out of order, as GitHub's do. */
export class Webhooks {
  readonly deliveries: Delivery[] = [];
  readonly listeners: ((webhook: SignedWebhook) => void)[] = [];
  readonly #world: World;
  #target: string | null = null;

  constructor(world: World) {
    this.#world = world;
  }

  sendTo(url: string | null): void {
    if (url !== null && !["127.0.0.1", "localhost", "[::1]"].includes(new URL(url).hostname)) {
      throw new Error(`The stand-in sends webhooks only to loopback, not to ${url}`);
    }
    this.#target = url;
  }

  /** Gives the payload, which workflows see as `github.event`. */
  send(
    event: string,
    action: string | undefined,
    repository: Repository,
    sender: string,
    fields: object,
  ): object {
    const world = this.#world;
    const { installation } = repository;
    const known = {
      ...fields,
      repository: repositoryView(repository),
      sender: userView(world, sender),
      installation: { id: installation?.id },
    };
    const isHeard = installation && !installation.isDeleted && world.app.events.includes(event);
    const sent = isHeard ? this.announce(event, action, known) : null;
    return world.options.lean ? { action, ...known } : (sent ?? this.#payload(event, action, known));
  }

  /** Sends an event whether or not the App subscribes to it, as GitHub does with those about installations. */
  announce(event: string, action: string | undefined, fields: object): object | null {
    const world = this.#world;
    const isWanted = !world.options.lean || this.#target || this.listeners.length > 0;
    if (world.closed.aborted || !isWanted) return null;
    const name = nameOf(event, action);
    const payload = this.#payload(event, action, fields);
    const problems = world.options.lean ? [] : checkWebhook(name, payload);
    world.violations.push(...problems.map((problem) => `webhook ${name}: ${problem}`));
    world.track(this.deliver({ id: randomUUID(), event, payload }));
    return payload;
  }

  #payload(event: string, action: string | undefined, fields: object): Delivery["payload"] {
    const { url, options } = this.#world;
    const filled = fill(extract().webhooks[nameOf(event, action)] ?? {}, { action, ...fields }, url);
    return options.lean ? (filled as Delivery["payload"]) : JSON.parse(JSON.stringify(filled));
  }

  async deliver({ id, event, payload }: Omit<Delivery, "status">): Promise<Delivery> {
    const { app, closed, options } = this.#world;
    const delivery: Delivery = { id, event, payload, status: null };
    if (!options.lean) this.deliveries.push(delivery);

    const body = JSON.stringify(payload);
    const headers = {
      "content-type": "application/json",
      "user-agent": "GitHub-Hookshot/stand-in",
      "x-github-event": event,
      "x-github-delivery": id,
      "x-github-hook-installation-target-type": "integration",
      "x-github-hook-installation-target-id": String(app.id),
      "x-hub-signature-256": `sha256=${createHmac("sha256", app.webhookSecret).update(body).digest("hex")}`,
    };
    for (const listener of this.listeners) listener({ id, name: event, body, headers });
    if (!this.#target) return delivery;

    const signal = AbortSignal.any([closed, AbortSignal.timeout(TIME_LIMIT_MS)]);
    try {
      const response = await fetch(this.#target, {
        method: "POST",
        headers,
        body,
        signal,
        redirect: "manual",
      });
      delivery.status = response.status;
      await response.arrayBuffer();
    } catch {
      // GitHub notes the failure and never tries again.
    }
    return delivery;
  }
}
