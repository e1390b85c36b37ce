import type { RoundEvent } from "../../core/events.ts";
import { plural } from "../../core/text.ts";
import { describeEvent } from "../../report/progress.ts";
import { failureView } from "../../report/terminal/failure.ts";
import { printable } from "../../report/terminal/style.ts";
import { printView } from "./output.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const CLEAR_LINE = "\r\x1b[2K";

/** Tells on standard error what is going on: plain lines, and on a terminal a live line below them. */
export class Progress {
  readonly #live = process.stderr.isTTY && process.env.TERM !== "dumb";
  readonly #started = Date.now();
  readonly #failureIsResult: boolean;
  #timer = this.#live ? setInterval(() => this.#draw(), FRAME_MS).unref() : null;
  #last = "";
  #spent = "";

  /** With `failureIsResult`, the failure goes to standard output, as the first part of the result. */
  constructor({ failureIsResult }: { failureIsResult: boolean }) {
    this.#failureIsResult = failureIsResult;
  }

  readonly show = (event: RoundEvent): void => {
    // The result lists the findings.
    const line = event.type === "finding" ? null : describeEvent(event);
    if (event.type === "step") this.#spent = `, ${plural(event.tokens, "token")}`;
    if (line === null || line === this.#last) return;
    this.#last = line;
    if (this.#live) process.stderr.write(CLEAR_LINE);
    if (event.type === "failure" && this.#failureIsResult) {
      printView((paint, columns) => `\n${failureView(event, paint, columns)}\n`);
    } else this.say(`${event.type === "warning" ? "lateral: warning: " : ""}${line}`);
  };

  say(line: string): void {
    process.stderr.write(`${this.#live ? CLEAR_LINE : ""}${printable(line)}\n`);
  }

  stop(): void {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = null;
    process.stderr.write(CLEAR_LINE);
  }

  #draw(): void {
    const elapsed = Date.now() - this.#started;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    process.stderr.write(`${CLEAR_LINE}${frame} ${Math.floor(elapsed / 1_000)}s${this.#spent}`);
  }
}
