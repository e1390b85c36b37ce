import { posix } from "node:path";
import type { FileChange, ReadFile } from "../core/change.ts";
import { repositoryPath } from "../core/change.ts";
import type { LogStream } from "../core/failure.ts";
import { detach } from "../logs/text.ts";
import { eachLine } from "./log-lines.ts";
import { pathMatcher } from "./path-matcher.ts";
import { applyDiffs } from "./printed-diff/apply.ts";
import { biomeReader } from "./printed-diff/biome.ts";
import { Collection, type DiffReader, type PrintedDiff, printedLine } from "./printed-diff/diff.ts";
import { rustfmtReader } from "./printed-diff/rustfmt.ts";
import { spotlessReader, unifiedReader } from "./printed-diff/unified.ts";

const READERS = [unifiedReader, spotlessReader, rustfmtReader, biomeReader];
const MAX_TASKS = 200;
/** Each read may cost a request. */
const MAX_NAMESAKES = 10;
const MAX_READS = 300;

/** The files as the diffs that formatters printed would leave them. A file whose diff is in any doubt is left out. */
export async function changesPrintedIn(
  log: LogStream,
  paths: string[],
  read: ReadFile,
): Promise<FileChange[]> {
  const candidatesOf = candidateFinder(paths);
  const files = new Map<string, Awaited<ReturnType<ReadFile>>>();
  const changeOf = async (path: string, diffs: PrintedDiff[]): Promise<FileChange | null> => {
    if (!files.has(path) && files.size < MAX_READS) files.set(path, await read(path));
    const file = files.get(path);
    const git = diffs[0]?.git;
    if (file?.kind !== (git?.action === "create" ? "missing" : "text")) return null;
    const {
      text = null,
      encoding = undefined,
      executable = git?.executable ?? false,
    } = file.kind === "text" ? file : {};
    const after = applyDiffs(text ?? "", encoding, diffs);
    if (after === null || after === text) return null;
    return {
      path,
      before: text,
      after: git?.action === "delete" ? null : after,
      executable,
      ...(encoding && { encoding }),
    };
  };

  const diffsByPath = new Map<string, PrintedDiff[]>();
  for (const diff of await diffsIn(log, (diff) => candidatesOf(diff).length > 0)) {
    let candidates = candidatesOf(diff);
    if (candidates.length > 1) {
      const fitting: string[] = [];
      for (const path of candidates) if (await changeOf(path, [diff])) fitting.push(path);
      // Among files that it fits equally well, only one that it names in full can be meant.
      candidates =
        fitting.length === 1 ? fitting : candidates.filter((path) => path === posix.normalize(diff.path));
    }
    for (const path of candidates) diffsByPath.set(path, [...(diffsByPath.get(path) ?? []), diff]);
  }

  const changes: FileChange[] = [];
  for (const path of [...diffsByPath.keys()].sort()) {
    const change = await changeOf(path, diffsByPath.get(path) ?? []);
    if (change) changes.push(change);
  }
  return changes;
}

function candidateFinder(paths: string[]): (diff: PrintedDiff) => string[] {
  const matching = pathMatcher(paths);
  const known = new Set(paths);
  const folders = new Set([".", ...paths.map((path) => posix.dirname(path))]);
  return ({ path, git }) => {
    if (!git) return matching(path).slice(0, MAX_NAMESAKES);
    // A new file in an unknown folder belongs to some other project's patch that the log happens to show.
    const isNew =
      git.action === "create" && repositoryPath(path) === path && folders.has(posix.dirname(path));
    return isNew || known.has(path) ? [path] : [];
  };
}

async function diffsIn(log: LogStream, isWanted: (diff: PrintedDiff) => boolean): Promise<PrintedDiff[]> {
  const collection = new Collection(isWanted);
  const tasks = new Map<string, DiffReader[]>();
  await eachLine(log, ({ text, source }, raw) => {
    if (!tasks.has(source)) {
      if (tasks.size === MAX_TASKS) tasks.delete(tasks.keys().next().value ?? "");
      tasks.set(
        detach(source),
        READERS.map((reader) => reader(collection)),
      );
    }
    const line = printedLine(text, raw);
    for (const reader of tasks.get(source) ?? []) reader(line);
  });
  return collection.diffs;
}
