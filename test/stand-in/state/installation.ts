import { timestamp } from "./clock.ts";

/** An installation's primary rate limit. */
export class Quota {
  readonly limit: number;
  remaining: number;
  readonly #reset = Math.floor(Date.now() / 1000) + 3600;

  constructor(limit = 5000) {
    this.limit = limit;
    this.remaining = limit;
  }

  headers(): Record<string, string> {
    return {
      "x-ratelimit-limit": String(this.limit),
      "x-ratelimit-remaining": String(this.remaining),
      "x-ratelimit-used": String(this.limit - this.remaining),
      "x-ratelimit-reset": String(this.#reset),
      "x-ratelimit-resource": "core",
    };
  }
}

export class Installation {
  readonly id: number;
  readonly quota: Quota;
  readonly createdAt = timestamp();
  /** The owner of its first repository. */
  owner: string | undefined;
  /** While it is set, the installation gets no token. */
  suspendedAt: string | null = null;
  isDeleted = false;

  constructor(id: number, rateLimit: number | undefined) {
    this.id = id;
    this.quota = new Quota(rateLimit);
  }
}
