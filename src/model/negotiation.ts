import { isDeepStrictEqual } from "node:util";
import { shortHash } from "../core/text.ts";
import {
  type Complaint,
  type Dialect,
  offersTools,
  type Question,
  type StepDown,
  stepDown,
} from "./dialect.ts";

/** A passing fault can look like a missing feature, and servers get upgraded, so lessons expire. */
export const LESSON_LIFETIME_MS: number = 6 * 60 * 60 * 1000;
const MAX_REJECTED_QUESTIONS = 500;

/**
 * Remembers which dialect a server speaks.
 *
 * A rejected question steps down from the dialect that it was sent in, so parallel rejections agree on
 * one step, and no other traffic can keep it from reaching the end of the ladder. Other questions follow
 * only when the server named the parameter, or once the step has been seen to help.
 */
export class Negotiation {
  readonly #preferred: Dialect;
  readonly #rejected = new Map<string, Dialect>();
  /** Where a new question starts. */
  #shared: Dialect;
  /** The last dialect that got a rejected question answered. */
  #proven: Dialect;
  #learntAt = 0;
  /** Once the server has taken tools, a rejection says more about its request than about the server. */
  #hasTakenTools = false;

  constructor(preferred: Dialect) {
    this.#preferred = preferred;
    this.#shared = preferred;
    this.#proven = preferred;
  }

  dialectFor(question: Question, now: number): Dialect {
    if (now - this.#learntAt > LESSON_LIFETIME_MS) {
      this.#rejected.clear();
      this.#shared = this.#preferred;
      this.#proven = this.#preferred;
    }
    if (this.#hasTakenTools) this.#shared = { ...this.#shared, tools: true };
    return this.#rejected.get(identify(question)) ?? this.#shared;
  }

  recordAnswer(question: Question, sent: Dialect): void {
    this.#hasTakenTools ||= offersTools(question, sent);
    // An answer to a question that was never rejected does not show that a simpler dialect was needed.
    if (!this.#rejected.delete(identify(question))) return;
    this.#shared = sent;
    this.#proven = sent;
  }

  /** Returns null when nothing is left to try. */
  recordRejection(question: Question, sent: Dialect, complaint: Complaint, now: number): StepDown | null {
    const id = identify(question);
    const step = stepDown(question, sent, complaint);
    this.#rejected.delete(id);
    if (step === null) {
      this.#shared = this.#proven;
      return null;
    }

    this.#rejected.set(id, step.dialect);
    this.#learntAt = now;
    if (complaint.about !== "unknown" && isDeepStrictEqual(sent, this.#shared)) this.#shared = step.dialect;
    // Callers may give up on a question without saying so.
    const [oldest] = this.#rejected.keys();
    if (oldest && this.#rejected.size > MAX_REJECTED_QUESTIONS) this.#rejected.delete(oldest);
    return step;
  }
}

function identify({ messages, schema, tools }: Question): string {
  return shortHash(JSON.stringify([messages, schema, tools]));
}
