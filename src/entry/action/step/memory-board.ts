import type { CommandRequest } from "../../../core/command.ts";
import type { Outcome } from "../../../core/ports.ts";
import { NO_JOURNAL } from "../../../round/context.ts";
import type { Ledger } from "../../../triage/ledger.ts";
import type { Facts } from "../../../triage/plan.ts";
import type { Board } from "../../../triage/ports.ts";

/** A board whose ledger is kept only in memory. */
export class MemoryBoard implements Board {
  readonly room = { patch: NO_JOURNAL.maxPatchChars, ledger: Infinity };
  #ledger: Ledger;
  #commands: CommandRequest[];

  constructor(ledger: Ledger, commands: CommandRequest[]) {
    this.#ledger = ledger;
    this.#commands = commands;
  }

  async load(): ReturnType<Board["load"]> {
    return { ledger: this.#ledger, posted: true, commands: this.#commands };
  }

  async wasEverPosted(): Promise<boolean> {
    return false;
  }

  async save({ ledger }: Facts): Promise<void> {
    this.#ledger = ledger;
  }

  async acknowledge(request: CommandRequest): Promise<Outcome> {
    this.#commands = this.#commands.filter(({ id }) => id !== request.id);
    return { ok: true };
  }
}
