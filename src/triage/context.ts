import type { Config } from "../core/config.ts";
import type { Ledger } from "./ledger.ts";
import type { Facts } from "./plan.ts";
import type { Ports } from "./ports.ts";

/** What a step works with. Steps replace `facts.ledger` as they go. */
export interface Context {
  ports: Ports;
  config: Config;
  facts: Facts;
  /** The runs that were started again. */
  retried: number[];
  /** Writes the ledger now. A step calls it before it spends anything. */
  record(): Promise<void>;
}

export function updateLedger({ facts }: Context, change: Partial<Ledger>): void {
  facts.ledger = { ...facts.ledger, ...change };
}
