import type { SourceFile } from "../../src/core/change.ts";
import type { RepoReader } from "../../src/core/ports.ts";

export function readerOf(files: Record<string, string>) {
  return async (path: string): Promise<SourceFile> =>
    Object.hasOwn(files, path) ? { kind: "text", text: files[path], executable: false } : { kind: "missing" };
}

/** One tree, whatever commit is asked for. */
export function memoryReader(files: Record<string, string>): RepoReader {
  return {
    paths: async () => Object.keys(files),
    read: (_, path) => readerOf(files)(path),
    async *texts(_, isWanted) {
      for (const [path, text] of Object.entries(files)) if (isWanted(path)) yield { path, text };
    },
    grep: async () => ({ hits: [], complete: true }),
    diff: async () => [],
  };
}
