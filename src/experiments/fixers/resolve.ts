import { posix } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { fileName } from "../../core/paths.ts";
import type { Kit } from "../experiment.ts";
import { registriesIn, withoutMirrors } from "./mirrors.ts";
import { harmlessSettings, SETTINGS_FILE } from "./resolver-settings.ts";
import type { Resolver } from "./resolvers.ts";

const MAX_DOWNLOADS = 500;
const LOCKED_PACKAGE =
  /(?<=node_modules\/)((?:@\w[\w.-]*\/)?\w[\w.-]*)": \{\s+"version": "(\d+\.\d+\.\d+[\w.+-]*)"/g;

/** The lockfile as its resolver leaves it; null if that fails, or may not run. */
export async function resolveLockfile(
  { argv, locks, inputs, env, files = {}, offline }: Resolver,
  folder: string,
  paths: string[],
  { workspace, reader, dossier }: Kit,
): Promise<FileChange[] | null> {
  if (!workspace?.resolve) return null;
  const { commit } = dossier.tree;
  const textOf = async (path: string): Promise<string> => {
    const file = await reader.read(commit, path);
    return file.kind === "text" ? file.text : "";
  };
  const takes = locks.map((name) => posix.join(folder, name));
  const settings: Record<string, string> = {};
  for (const path of paths.filter((path) => SETTINGS_FILE.test(path)))
    if (`${folder}/`.startsWith(path.slice(0, -fileName(path).length)))
      settings[path] = harmlessSettings(path, await textOf(path));
  const isNpm = argv[0] === "npm";
  // npm writes down every package's address or none, as the machine's settings say. The lockfile keeps its own way.
  const hasAddresses = isNpm && registriesIn((await Promise.all(takes.map(textOf))).join()).length > 0;
  const request = {
    argv,
    folder,
    takes,
    env: { ...env, ...(isNpm && { npm_config_omit_lockfile_registry_resolved: `${!hasAddresses}` }) },
    shows: (path: string) => inputs.test(path) || locks.includes(fileName(path)),
    files: {
      ...settings,
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [posix.join(folder, name), text])),
    },
  };

  const changes =
    (await workspace.resolve(request)) ??
    (offline &&
      (await workspace.withCopy({ commit, changes: [] }, async (copy) =>
        (await copy.runTool(offline, folder)).ended === "passed" ? copy.changes() : null,
      )));
  if (!changes) return null;
  // An install would run the scripts of dependencies from git, so npm fetches what the trial needs by name.
  const gained = isNpm ? changes.flatMap(gainedPackages).slice(0, MAX_DOWNLOADS) : [];
  if (gained.length > 0) await workspace.resolve({ ...request, argv: ["npm", "cache", "add", ...gained] });
  const named = Object.values(settings).join();
  return changes.flatMap((change) =>
    takes.includes(change.path) && change.after !== null
      ? { ...change, after: withoutMirrors(change.before ?? "", change.after, named) }
      : [],
  );
}

function gainedPackages({ before, after }: FileChange): string[] {
  const packagesIn = (lockfile: string | null): Set<string> =>
    new Set([...(lockfile ?? "").matchAll(LOCKED_PACKAGE)].map(([, name, version]) => `${name}@${version}`));
  return [...packagesIn(after).difference(packagesIn(before))];
}
