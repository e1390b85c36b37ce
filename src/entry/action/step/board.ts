import type { CommandRequest } from "../../../core/command.ts";
import type { Config } from "../../../core/config.ts";
import type { Outcome } from "../../../core/ports.ts";
import { messageOf } from "../../../core/text.ts";
import { isForbidden } from "../../../platforms/github/api.ts";
import type { Claim } from "../../../platforms/github/claim.ts";
import { renderComment } from "../../../report/comment.ts";
import { encodeLedger } from "../../../triage/ledger-block.ts";
import type { Facts } from "../../../triage/plan.ts";
import type { Board } from "../../../triage/ports.ts";
import type { Log } from "../log.ts";
import { MemoryBoard } from "./memory-board.ts";

export type Loaded = Awaited<ReturnType<Board["load"]>>;

/** Works from memory and copies every change to the comment, so that a failed write loses nothing that was found. */
export class MirroredBoard implements Board {
  readonly room: Board["room"];
  posted: boolean;
  /** GitHub has refused to store the ledger. */
  isForbidden = false;
  readonly #memory: MemoryBoard;
  readonly #comment: Board;
  readonly #claim: Claim | null;
  readonly #log: Log;
  /** Local runs leave no scratch refs, and those of a CI gate are not this job's to clear. */
  readonly #scratch: boolean;
  #written = "";
  #lastWriteFailed = false;

  constructor({ ledger, commands, posted }: Loaded, comment: Board, claim: Claim | null, log: Log) {
    this.room = comment.room;
    this.posted = posted;
    this.#memory = new MemoryBoard(ledger, commands);
    this.#comment = comment;
    this.#claim = claim;
    this.#log = log;
    this.#scratch = ledger.scratch;
  }

  async load(): Promise<Loaded> {
    return { ...(await this.#memory.load()), posted: this.posted };
  }

  /** Whoever loaded the ledger has asked already. */
  async wasEverPosted(): Promise<boolean> {
    return false;
  }

  async save(facts: Facts, config: Config): Promise<void> {
    await this.#memory.save(facts);
    const stored = { ...facts, ledger: { ...facts.ledger, scratch: this.#scratch } };
    // Even a write that changes nothing would cost a request for the claim.
    const text = encodeLedger(stored.ledger) + renderComment(stored, config);
    if (this.isForbidden || (text === this.#written && !this.#lastWriteFailed)) return;
    this.#written = text;
    this.posted = true;
    const outcome = await this.#write(async () => {
      // A post that seemed to fail may have gone through.
      if (this.#lastWriteFailed) await this.#comment.load();
      await this.#comment.save(stored, config).catch((error: unknown) => {
        this.isForbidden = isForbidden(error);
        throw error;
      });
      return { ok: true };
    });
    this.#lastWriteFailed = !outcome.ok;
    if (!outcome.ok) this.#log.warning(`Lateral could not update its comment. ${outcome.reason}`);
  }

  async acknowledge(request: CommandRequest): Promise<Outcome> {
    await this.#memory.acknowledge(request);
    return this.#write(() => this.#comment.acknowledge(request));
  }

  readonly offer: NonNullable<Board["offer"]> = (...offer) =>
    this.#write(async () => (await this.#comment.offer?.(...offer)) ?? { ok: true });

  async #write(write: () => Promise<Outcome>): Promise<Outcome> {
    try {
      return ((await this.#claim?.isHeld()) ?? true)
        ? await write()
        : { ok: false, reason: "A later run has taken over." };
    } catch (error) {
      return { ok: false, reason: messageOf(error) };
    }
  }
}
