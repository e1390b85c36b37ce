import type { Fault, FaultChooser } from "../stand-in/index.ts";

import { seeded } from "../support/flaky-rounds.ts";

const SECONDARY = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";

const FAULTS = {
  "500": () => ({ status: 500 }),
  "502": () => ({ status: 502 }),
  "503": () => ({ status: 503 }),
  "primary-limit": () => ({
    status: 403,
    message: "API rate limit exceeded for installation.",
    headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000)) },
  }),
  "secondary-403": () => ({ status: 403, message: SECONDARY, headers: { "retry-after": "1" } }),
  "secondary-429": () => ({ status: 429, message: SECONDARY, headers: { "retry-after": "1" } }),
  "after-effect": () => ({ status: 502, afterEffect: true }),
} satisfies Record<string, () => Omit<Fault, "route">>;

export type FaultKind = keyof typeof FAULTS;

const KINDS = Object.keys(FAULTS) as FaultKind[];
const BEFORE_EFFECT = KINDS.filter((kind) => kind !== "after-effect");

/** Spoils a share of the API calls. Half of the spoilt writes take effect first. */
export class Faults {
  readonly counts = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<FaultKind, number>;
  rate: number;
  hangs = false;
  readonly #random: () => number;

  constructor(seed: number, rate: number) {
    this.#random = seeded(seed);
    this.rate = rate;
  }

  readonly choose: FaultChooser = ({ method }) => {
    if (this.hangs) return "hang";
    if (this.rate === 0 || this.#random() >= this.rate) return undefined;
    const early = BEFORE_EFFECT[Math.floor(this.#random() * BEFORE_EFFECT.length)] ?? "500";
    const kind = method !== "GET" && this.#random() < 0.5 ? "after-effect" : early;
    this.counts[kind] += 1;
    return FAULTS[kind]();
  };
}
