import { plural } from "../../core/text.ts";
import { printable } from "../../report/terminal/style.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const CLEAR_LINE = "\r\x1b[2K";

/** Tells on standard error what is going on: plain lines, and on a terminal a live line below them. */
export class Progress {
  readonly #live = process.stderr.isTTY && process.env.TERM !== "dumb";
  readonly #started = Date.now();
  readonly #busy = new Map<string, number>();
  #timer = this.#live ? setInterval(() => this.#draw(), FRAME_MS).unref() : null;
  #last = "";

  say(line: string): void {
    if (line === this.#last) return;
    this.#last = line;
    process.stderr.write(`${this.#live ? CLEAR_LINE : ""}${printable(line)}\n`);
  }

  /** Counts `work` in the live line while it lasts. `what` is a noun. */
  readonly during = async <T>(what: string, work: Promise<T>): Promise<T> => {
    const count = (by: number): unknown => this.#busy.set(what, (this.#busy.get(what) ?? 0) + by);
    count(1);
    try {
      return await work;
    } finally {
      count(-1);
    }
  };

  stop(): void {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = null;
    process.stderr.write(CLEAR_LINE);
  }

  #draw(): void {
    const elapsed = Date.now() - this.#started;
    const busy = [...this.#busy].filter(([, count]) => count > 0).map(([what, count]) => plural(count, what));
    const line = `${FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length]} ${Math.floor(elapsed / 1_000)}s  ${busy.length > 0 ? `waiting for ${busy.join(" and ")}` : "working"}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }
}
