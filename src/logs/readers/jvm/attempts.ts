import { MAX_FAILURES } from "../../findings.ts";
import type { FoundFailure } from "../reader.ts";

interface Attempted {
  task: string;
  test: string;
  /** Where each attempt failed. */
  places: string[];
  passedLast: boolean;
}

/** Follows tests that a build runs again when they fail. Each of its tasks may have a test of the same name. */
export class Attempts {
  readonly #tests = new Map<string, Attempted>();
  #listsPasses = false;

  failed(task: string, { test, location }: FoundFailure): void {
    if (test === null || this.#tests.size === MAX_FAILURES) return;
    const places = this.#tests.get(`${task} ${test}`)?.places ?? [];
    if (places.length < 20) places.push(`${location?.path}:${location?.line}`);
    this.#tests.set(`${task} ${test}`, { task, test, places, passedLast: false });
  }

  passed(task: string, test: string): void {
    this.#listsPasses = true;
    const known = this.#tests.size > 0 && this.#tests.get(`${task} ${test}`);
    // The cases of two parameterised tests can share a name, such as `[1] true`.
    if (known && !/^\S+ > \[\d+\]/.test(test)) known.passedLast = true;
  }

  /** Where passes are not listed, a test that failed less often than its task tried must have passed in the end. */
  overcome(): string[] {
    const all = [...this.#tests.values()];
    const tries = new Map<string, number>();
    for (const { task, places } of all)
      tries.set(task, Math.max(tries.get(task) ?? 0, places.filter((place) => place === places[0]).length));
    const passed = ({ task, places, passedLast }: Attempted): boolean =>
      this.#listsPasses ? passedLast : places.length < (tries.get(task) ?? 0);
    const lasting = new Set(all.filter((one) => !passed(one)).map(({ test }) => test));
    return all.map(({ test }) => test).filter((test) => !lasting.has(test));
  }
}
