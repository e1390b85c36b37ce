import { z } from "zod";
import { failuresIn } from "../../core/history.ts";
import { fileName } from "../../core/paths.ts";
import { failureText } from "../../logs/places.ts";
import type { Kit } from "../experiment.ts";
import { fixersFor, MAX_FIXERS } from "../fixers.ts";
import { checkOf, type Fixer, linesOf, type Symptoms } from "./fixer.ts";
import { generatorFixers } from "./generators.ts";
import { lockfileFixers } from "./lockfiles.ts";
import { snapshotFixers } from "./snapshots.ts";

const packageSchema = z.object({ scripts: z.record(z.string(), z.string()) });
const GO_FLAG = /flag\.Bool(?:Var)?\((?:&\w+, )?"((?:update|regen|golden)[\w-]*)"/;

/** The commands that the failures call for. */
export async function chooseFixers(paths: string[], kit: Kit): Promise<Fixer[]> {
  const { failed, diff } = kit.dossier;
  const failures = failuresIn(failed);
  const log = failureText(failed);
  const lines = linesOf(log);
  const command = checkOf(kit.checks?.command);
  const symptoms = { failures, log, lines, ...command, scripts: await scriptsIn(paths, kit) };
  const known = [
    ...lockfileFixers(
      lines,
      paths,
      diff.map(({ path }) => path),
      kit.workspace !== null,
    ),
    // Some tools print nothing but file names, and only CI's logs repeat the command.
    ...fixersFor(failures, `${command.check}\n${log}`, paths),
    ...snapshotFixers(symptoms, await goUpdateFlag(symptoms, kit)),
  ];
  return known.length > 0 ? known : generatorFixers(symptoms).slice(0, MAX_FIXERS);
}

async function scriptsIn(paths: string[], { reader, dossier }: Kit): Promise<Symptoms["scripts"]> {
  const [path] = paths.filter((one) => fileName(one) === "package.json").sort((a, b) => a.length - b.length);
  const file = path === undefined ? null : await reader.read(dossier.tree.commit, path);
  try {
    return new Map(
      Object.entries(packageSchema.parse(JSON.parse(file?.kind === "text" ? file.text : "")).scripts),
    );
  } catch {
    return new Map();
  }
}

/** Go has no flag of its own for golden files, and a failure seldom names the project's. */
async function goUpdateFlag(
  { failures }: Symptoms,
  { reader, dossier, workspace }: Kit,
): Promise<string | undefined> {
  if (!workspace || !failures.some(({ id }) => id.startsWith("go-test "))) return undefined;
  const { hits } = await reader.grep(dossier.tree.commit, "flag.Bool");
  const [name] = hits.flatMap(
    ({ path, text }) => (path.endsWith("_test.go") && GO_FLAG.exec(text)?.[1]) || [],
  );
  return name && `-${name}`;
}
