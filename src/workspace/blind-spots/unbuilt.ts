import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { isTestPath } from "../../core/paths.ts";
import type { Materials } from "../checkout.ts";
import { isWithin, readJson } from "../files.ts";
import { records } from "../git/git.ts";
import type { BlindSpot } from "./blind-spot.ts";

const OUTPUT_NAME = /^(?:dist|build|lib|out)$/;
/** Node's runner or Mocha by itself, with no loader, set-up script or other step that could build. */
const BARE_RUNNER = /^(?:\S*\/)?(?:node --test|(?:npx )?mocha)(?: (?!-)[^\s&;|]+)*$/;
const scriptsSchema = z.object({ scripts: z.record(z.string(), z.string()) });

/** Ignored output that the tests use in place of the sources beside it, when the command surely does not rebuild it. */
export async function unbuiltOutput(
  { repository, store, snapshot }: Materials,
  command: string[],
): Promise<BlindSpot[]> {
  const runner = onlyRunner(join(repository.root, repository.subfolder), command.join(" "));
  if (runner === null) return [];
  const { head, installed } = snapshot;
  const { entries, folders } = await store.list(head);
  async function isImportedByTests(folder: string): Promise<boolean> {
    const pattern = `(from|import|require)[ (]+['"][./]+/${basename(folder)}[/'"]`;
    const { stdout } = await store.reader.attempt(["grep", "-lzIE", "-e", pattern, head]);
    const paths = records(stdout).map((record) => record.slice(head.length + 1));
    return paths.some(
      (path) => isTestPath(path) && (dirname(folder) === "." || isWithin(dirname(folder), path)),
    );
  }

  const found: BlindSpot[] = [];
  for (const folder of installed.filter((path) => OUTPUT_NAME.test(basename(path)))) {
    const sources = join(dirname(folder), "src");
    if (!folders.has(sources)) continue;
    const hasOwnTests = [...entries.keys()].some((path) => isWithin(sources, path) && isTestPath(path));
    const isRun = runner.split(/[ "']+/).some((word) => isWithin(folder, join(repository.subfolder, word)));
    if (isRun || (!hasOwnTests && (await isImportedByTests(folder)) && !(await isImportedByTests(sources)))) {
      const reason = `the tests run the files in ${folder}, which the command does not rebuild from ${sources}. Put the build in the command.`;
      found.push({ reason, covers: (path) => isWithin(sources, path) });
    }
  }
  return found;
}

/** The command, or the script behind `npm test`, if it is a test runner and nothing else. */
function onlyRunner(cwd: string, command: string): string | null {
  const scripts = readJson(join(cwd, "package.json"), scriptsSchema)?.scripts;
  const isScript = /^(?:npm|pnpm|yarn) (?:run )?test$/.test(command) && scripts?.pretest === undefined;
  const line = isScript ? (scripts?.test ?? "") : command;
  return BARE_RUNNER.test(line) ? line : null;
}
