import type { Command, CommandRequest } from "../../../core/command.ts";
import { emptyLedger, type Ledger } from "../../../core/ledger.ts";
import type { Board, Outcome } from "../../../core/ports.ts";

const MAX_LOCAL_PATCH_CHARS = 2_000_000;

/** A board whose ledger and report are kept only in memory. */
export class MemoryBoard implements Board {
  readonly room = { patch: MAX_LOCAL_PATCH_CHARS, ledger: Infinity, total: Infinity };
  ledger: Ledger;
  report = "";
  #commands: CommandRequest[];

  constructor(ledger: Ledger, commands: CommandRequest[]) {
    this.ledger = ledger;
    this.#commands = commands;
  }

  /** A new board with one command on it. */
  static asking(command: Command): MemoryBoard {
    return new MemoryBoard(emptyLedger(), [{ id: 1, command, permitted: true }]);
  }

  async load(): ReturnType<Board["load"]> {
    return { ledger: this.ledger, posted: true, commands: this.#commands };
  }

  async wasEverPosted(): Promise<boolean> {
    return false;
  }

  async save(ledger: Ledger, report: string): Promise<void> {
    this.ledger = ledger;
    this.report = report;
  }

  async acknowledge(request: CommandRequest): Promise<Outcome> {
    this.#commands = this.#commands.filter(({ id }) => id !== request.id);
    return { ok: true };
  }
}
