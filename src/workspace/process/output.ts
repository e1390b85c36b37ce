import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { repoint } from "../files.ts";
import { HELPER_ENV } from "../scratch.ts";

export const MAX_OUTPUT_BYTES = 100_000_000;
/** Only a process that escaped being ended can hold the pipe open for longer. */
const DRAIN_MS = 1_000;
const MAX_HELD_CHARS = 65_536;

/** A path in the output, and what to show in its place. */
export type Alias = [actual: string, shown: string];

export interface Output {
  /** For the command's standard output and error alike, which keeps their order. */
  fd: number;
  /** Resolves to whether all of the output was within the limit. */
  finish(): Promise<boolean>;
}

/**
 * Collects a command's output in a file. It goes through a real pipe: `> /dev/stderr` would empty a plain file, and
 * fails on the sockets that Node gives its children.
 */
export function collectOutput(
  logPath: string,
  aliases: Alias[],
  maxBytes: number,
  onTrouble: () => void,
): Output {
  const fifo = `${logPath}.pipe`;
  execFileSync("mkfifo", [fifo], { env: HELPER_ENV });
  const pipe = new Socket({ fd: openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  const fd = openSync(fifo, constants.O_WRONLY);
  rmSync(fifo);
  const log = openSync(logPath, "w");
  const asBytes = aliases.map((alias) => alias.map((path) => Buffer.from(path).toString("latin1")));
  const write = (text: string): void =>
    writeFileSync(
      log,
      asBytes.reduce((all, [actual = "", shown = ""]) => repoint(all, actual, shown), text),
      "latin1",
    );

  let bytes = 0;
  let held = "";
  let failure: unknown;
  pipe.on("data", (chunk: Buffer) => {
    if (bytes > maxBytes || failure) return;
    bytes += chunk.length;
    const text = held + chunk.toString("latin1");
    // The rest of an unfinished line may complete a path.
    const lineEnd = text.lastIndexOf("\n") + 1;
    const cut = text.length - lineEnd > MAX_HELD_CHARS ? text.length : lineEnd;
    held = text.slice(cut);
    try {
      write(text.slice(0, cut));
    } catch (error) {
      failure = error;
    }
    if (bytes > maxBytes || failure) onTrouble();
  });
  const drained = new Promise((resolve) => pipe.on("error", resolve).on("close", resolve));

  return {
    fd,
    async finish() {
      closeSync(fd);
      const timer = setTimeout(() => setImmediate(() => pipe.destroy()), DRAIN_MS);
      await drained;
      clearTimeout(timer);
      try {
        if (failure) throw failure;
        write(held);
      } finally {
        closeSync(log);
      }
      return bytes <= maxBytes;
    },
  };
}
