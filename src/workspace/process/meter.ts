import { readFileSync, statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { namesIn, orNull, statOf } from "../files.ts";
import { excess, type Limits } from "./limits.ts";

const READING_MS = 100;
const LONGEST_DEATH_MS = 10_000;
const KB = 1_024;
/** Cheap to read, but a page that forked processes share counts for each of them. */
const RESIDENT = /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm;
const PROPORTIONAL = /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)/gm;
const THREADS = /^Threads:\s*(\d+)/gm;
/** A process inherits these from the children that it has waited for. */
const WRITTEN = /^write_bytes: (\d+)/gm;

/**
 * Holds a sandbox to its limits by looking at it from outside, which any user may do. RLIMIT_NPROC does not bind root,
 * RLIMIT_AS breaks Node, Go and Java, and cgroups are seldom ours to make. `init` is the sandbox's process 1, whose
 * death takes all the others with it. The function that is returned resolves once they are gone.
 */
export function meterSandbox(
  init: number,
  inMemory: string[],
  limits: Limits,
  onExcess: (reason: string) => void,
): () => Promise<void> {
  const timer = setInterval(() => {
    const reason = excessIn(`/proc/${init}/root`, inMemory, limits);
    if (reason === null) return;
    clearInterval(timer);
    onExcess(reason);
    orNull(() => process.kill(init, "SIGKILL"));
  }, READING_MS);
  return async () => {
    clearInterval(timer);
    const deadline = performance.now() + LONGEST_DEATH_MS;
    while (/^State:\s*[^ZX\s]/m.test(read(`/proc/${init}/status`)) && performance.now() < deadline)
      await sleep(5);
  };
}

/** Synchronous, since each turn of the event loop is slow in coming beside a fork bomb. */
function excessIn(root: string, inMemory: string[], limits: Limits): string | null {
  // Until bubblewrap has built the sandbox, its root is the machine's.
  const device = statOf(`${root}/proc`)?.dev;
  if (device === undefined || device === statOf("/proc")?.dev) return null;
  const folders = namesIn(`${root}/proc`).flatMap((name) =>
    /^\d+$/.test(name) ? `${root}/proc/${name}` : [],
  );
  const processes = folders.length;
  if (processes > limits.processes) return excess({ processes }, limits);

  const statuses = folders.map((folder) => read(`${folder}/status`)).join("");
  const files = sum(inMemory.map((path) => bytesHeldBy(root + path)));
  const resident = KB * total(statuses, RESIDENT);
  const memoryBytes = files + (files + resident > limits.memoryBytes ? sum(folders.map(shareOf)) : resident);
  const writers = Number.isFinite(limits.writtenBytes) ? folders : [];
  const writtenBytes = sum(writers.map((folder) => total(read(`${folder}/io`), WRITTEN)));
  return excess({ processes, threads: total(statuses, THREADS), memoryBytes, writtenBytes }, limits);
}

/** The status is read anew, so that a process which has ended meanwhile counts for nothing. */
function shareOf(folder: string): number {
  return (
    KB * (total(read(`${folder}/smaps_rollup`), PROPORTIONAL) || total(read(`${folder}/status`), RESIDENT))
  );
}

/** An empty file takes the kernel's memory too. */
function bytesHeldBy(mount: string): number {
  const stats = orNull(() => statfsSync(mount));
  return stats ? (stats.blocks - stats.bfree) * stats.bsize + (stats.files - stats.ffree) * KB : 0;
}

/** A process may end at any time. */
function read(path: string): string {
  return orNull(() => readFileSync(path, "latin1")) ?? "";
}

function total(text: string, field: RegExp): number {
  return sum([...text.matchAll(field)].map(([, value]) => Number(value)));
}

function sum(numbers: number[]): number {
  return numbers.reduce((all, one) => all + one, 0);
}
