import type { LogLine } from "./line.ts";
import type { OpenReader, Reader, Report } from "./readers/reader.ts";
import type { WakeIndex } from "./wake-index.ts";

/** A report that seems to go on for longer was cut short. Its reader keeps what it has, and can be woken again. */
const MAX_LINES_AWAKE = 100_000;

/** Stands in for a reader that threw: the other readers and the fallback can still make sense of the log. */
const BROKEN: OpenReader = { read: () => false };

/** Shows each line of one source, in one step, to the readers that it wakes and to those that asked for it. */
export class Dispatcher {
  readonly #index: WakeIndex;
  readonly #reportFor: (tool: string) => Report;
  readonly #opened: (OpenReader | undefined)[];
  readonly #awake: number[] = [];
  #linesAwake = 0;

  constructor(index: WakeIndex, reportFor: (tool: string) => Report) {
    this.#index = index;
    this.#reportFor = reportFor;
    this.#opened = index.readers.map(() => undefined);
  }

  read(line: LogLine): void {
    const awake = this.#awake;
    this.#index.wake(line, awake);
    let stillAwake = 0;
    for (let index = 0; index < awake.length; index++) {
      const reader = awake[index] as number;
      try {
        if ((this.#opened[reader] ?? this.#open(reader)).read(line)) awake[stillAwake++] = reader;
      } catch {
        this.#opened[reader] = BROKEN;
      }
    }
    this.#linesAwake = stillAwake === 0 ? 0 : this.#linesAwake + 1;
    if (this.#linesAwake > MAX_LINES_AWAKE) stillAwake = this.#linesAwake = 0;
    while (awake.length > stillAwake) awake.pop();
  }

  hasAwake(): boolean {
    return this.#awake.length > 0;
  }

  close(): void {
    for (const reader of this.#opened) reader?.close?.();
  }

  #open(place: number): OpenReader {
    const reader = this.#index.readers[place] as Reader;
    const opened = reader.open(this.#reportFor(reader.tool));
    this.#opened[place] = opened;
    return opened;
  }
}
