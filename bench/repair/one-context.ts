import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { Message, Model } from "../../src/core/model.ts";
import type { RepoReader } from "../../src/core/ports.ts";
import { WAY_OF_THINKING } from "../../src/personas/prompt.ts";

/**
 * Makes a round's parallel personas speak one after another in a single conversation. The `Model` port does
 * not say when a persona has finished. But between two requests a persona waits only for the `RepoReader`, so it has
 * finished once that is idle and no request has followed.
 */
export function inOneContext(model: Model, reader: RepoReader): { model: Model; reader: RepoReader } {
  const reads = new Set<Promise<unknown>>();
  const watch = <T>(read: Promise<T>): Promise<T> => {
    reads.add(read);
    return read.finally(() => reads.delete(read));
  };
  async function idle(): Promise<void> {
    do {
      await Promise.allSettled(reads);
      await nextTurnOfLoop();
    } while (reads.size > 0);
  }

  let earlier: Message[] = [];
  let speaker: { way: string; requests: number; finish(): void } | null = null;
  let lastInLine: Promise<void> = Promise.resolve();
  async function takeTurn(way: string): Promise<NonNullable<typeof speaker>> {
    const ahead = lastInLine;
    const { promise, resolve } = Promise.withResolvers<void>();
    lastInLine = promise;
    await ahead;
    speaker = { way, requests: 0, finish: resolve };
    return speaker;
  }

  const complete: Model["complete"] = async (request) => {
    const [, opening, ...followUps] = request.messages;
    const way = opening?.content.slice(opening.content.lastIndexOf(WAY_OF_THINKING)) ?? "";
    const turn = speaker?.way === way ? speaker : await takeTurn(way);
    const number = ++turn.requests;
    const messages: Message[] =
      earlier.length === 0 ? request.messages : [...earlier, { role: "user", content: way }, ...followUps];
    const reply = await model.complete({ ...request, messages });
    void idle().then(() => {
      if (turn.requests !== number) return;
      if (reply.kind === "text") earlier = [...messages, { role: "assistant", content: reply.text }];
      speaker = null;
      turn.finish();
    });
    return reply;
  };

  return {
    model: { name: model.name, complete },
    reader: {
      paths: (at) => watch(reader.paths(at)),
      read: (at, path) => watch(reader.read(at, path)),
      async *texts(at, isWanted) {
        yield* await watch(Array.fromAsync(reader.texts(at, isWanted)));
      },
      grep: (at, text) => watch(reader.grep(at, text)),
      diff: (from, to) => watch(reader.diff(from, to)),
    },
  };
}
