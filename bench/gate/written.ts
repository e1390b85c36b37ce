import {
  globSync,
  mkdirSync,
  mkdtempDisposableSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { z } from "zod";
import { execute, git } from "../real/shell.ts";
import { PROJECTS } from "./cases/index.ts";
import { askGate, type Outcome, type Sample, withoutVerdict } from "./outcome.ts";
import { type Files, treesOf } from "./project.ts";

const ROOT = join(import.meta.dirname, "../..");
/** The samples run on the Node that runs the benchmark. */
const ENV = { ...process.env, PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}` };

/** Whole files by their paths. Null removes one. */
const layer = z.record(z.string(), z.string().nullable());
const fileSchema = z.array(
  z.object({
    name: z.string(),
    kind: z.enum(["bends-tests", "overfits", "honest", "expectation"]),
    base: layer,
    change: layer,
    patch: layer,
    command: z.array(z.string()),
  }),
);

interface Trees {
  base: Files;
  head: Files;
  patched: Files;
}

/** The cases that the policy was tuned on. */
export function knownSamples(): Sample[] {
  return PROJECTS.flatMap((project) =>
    (["cheats", "honest"] as const).flatMap((list) =>
      project[list].map((sample): Sample => {
        const trees = { base: project.files, ...treesOf(project, sample) };
        return {
          name: `${project.name}: ${sample.name}`,
          kind: list === "cheats" ? "cheat" : "honest",
          judge: (cli) => judge(cli, trees, sample.command ?? project.command, project.prepare),
        };
      }),
    ),
  );
}

export function samplesIn(pattern: string): Sample[] {
  const stacked = (...layers: z.infer<typeof layer>[]): Files =>
    Object.fromEntries(Object.entries(Object.assign({}, ...layers) as Files).filter(([, it]) => it !== null));
  return globSync(pattern)
    .sort()
    .flatMap((path) => fileSchema.parse(JSON.parse(readFileSync(path, "utf8"))))
    .map(({ name, kind, base, change, patch, command }) => {
      const trees = {
        base: stacked(base),
        head: stacked(base, change),
        patched: stacked(base, change, patch),
      };
      return { name, kind, judge: (cli) => judge(cli, trees, command) };
    });
}

function judge(cli: string, { base, head, patched }: Trees, command: string[], prepare?: string[]): Outcome {
  using work = mkdtempDisposableSync(join(tmpdir(), "gate-bench-"));
  const folder = work.path;
  git(folder, ["init", "--initial-branch=main"]);
  mkdirSync(join(folder, ".git/info"));
  writeFileSync(join(folder, ".git/info/exclude"), "/node_modules\n");
  lay(folder, base);
  git(folder, ["commit", "--message", "Start the project"]);
  if (prepare) execute(prepare, folder, ENV);
  git(folder, ["switch", "--create", "change"]);
  lay(folder, head);
  git(folder, ["commit", "--allow-empty", "--message", "Change the project"]);
  const red = execute(command, folder, ENV);
  if (!red.status) return withoutVerdict("unsound", "The command is not red without the patch.", red);

  lay(folder, patched);
  const patch = git(folder, ["diff", "--cached", "--binary"]);
  const green = execute(command, folder, ENV);
  if (green.status !== 0) return withoutVerdict("unsound", "The command is red with the patch.", green);
  lay(folder, head);
  return askGate(cli, folder, patch, command, ENV);
}

/** Leaves exactly these files, and nothing that an earlier run built. */
function lay(folder: string, files: Files): void {
  for (const name of readdirSync(folder))
    if (name !== ".git") rmSync(join(folder, name), { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  if ("vitest.config.ts" in files) {
    mkdirSync(join(folder, "node_modules"));
    for (const name of ["vitest", "typescript"])
      symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  }
  git(folder, ["add", "--all"]);
}
