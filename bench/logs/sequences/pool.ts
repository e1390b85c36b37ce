import { seeded } from "../../../test/logs/helpers.ts";
import { failingOutput } from "./shell.ts";
import type { Cases, Tool } from "./tools.ts";

const NAMES =
  `apples beans cherries dates eggs figs grapes herbs icing jam kale lemons melons nuts olives pears
  quinces rice salt tea vanilla walnuts`.split(/\s+/);
/** As many as the longest history needs, so that none shows the same log twice. */
export const RUNS_PER_SET = 3;

export type Random = ReturnType<typeof seeded>;

export function shuffled<T>(items: T[], random: Random): T[] {
  const rest = [...items];
  return items.flatMap(() => rest.splice(random(rest.length), 1));
}

/** Real logs of one tool. Each is made once, when it is first asked for. */
export class Pool {
  readonly #tool: Tool;
  readonly #random: Random;
  readonly #logs = new Map<string, string>();

  constructor(tool: Tool, seed: number) {
    this.#tool = tool;
    this.#random = seeded(seed);
  }

  get size(): number {
    return this.#logs.size;
  }

  /** `set` names the broken cases by their first letters, or gives their number. */
  async log(set: string, run: number): Promise<string> {
    const key = `${set} ${run}`;
    const log = this.#logs.get(key) ?? (await this.#record(set));
    this.#logs.set(key, log);
    return log;
  }

  #record(set: string): Promise<string> {
    const isBroken = (name: string): boolean =>
      set.includes(name.charAt(0)) || NAMES.indexOf(name) < Number(set);
    const cases: Cases = (write) =>
      shuffled(NAMES, this.#random)
        .map((name) => `${"\n".repeat(this.#random(4))}${write(name, isBroken(name))}\n`)
        .join("");
    return failingOutput(this.#tool.project(cases, this.#random(2) === 0));
  }
}
