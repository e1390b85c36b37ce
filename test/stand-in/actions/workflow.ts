import { parse } from "yaml";
import { z } from "zod";
import { MODE, readTree } from "../git/trees.ts";
import type { Repository } from "../state/repository.ts";

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const list = z.union([z.string().transform((item) => [item]), z.array(z.string())]);
const variables = z.record(z.string(), text).default({});
const runDefaults = z.object({ shell: z.string().optional(), "working-directory": z.string().optional() });
const defaults = z.object({ run: runDefaults }).optional();

const step = runDefaults.extend({
  id: z.string().optional(),
  name: text.optional(),
  if: text.optional(),
  uses: z.string().optional(),
  with: variables,
  run: text.optional(),
  env: variables,
  "continue-on-error": text.optional(),
});

const job = z.object({
  name: text.optional(),
  if: text.optional(),
  needs: list.default([]),
  "runs-on": list,
  "timeout-minutes": z.number().default(360),
  strategy: z.object({ matrix: z.unknown().optional() }).optional(),
  env: variables,
  defaults,
  steps: z.array(step),
});

const input = z.object({
  required: z.boolean().optional(),
  default: text.optional(),
  type: z.string().optional(),
});

// Strict, since ignoring a filter such as `paths` would start runs that GitHub does not.
const filters = z.strictObject({
  types: list.optional(),
  branches: list.optional(),
  "branches-ignore": list.optional(),
  tags: list.optional(),
  inputs: z.record(z.string(), input.nullable()).optional(),
});
const trigger = filters
  .nullable()
  .transform((value) => value ?? {})
  .optional();
const triggers = z.preprocess(
  (on) =>
    typeof on === "string" || Array.isArray(on)
      ? Object.fromEntries([on].flat().map((name) => [name, null]))
      : on,
  z.object({ push: trigger, pull_request: trigger, workflow_dispatch: trigger }),
);

/** The jobs of a workflow that is only ever scheduled are never run here, so they need not be emulated. */
function withoutScheduledJobs(file: { on?: object }): object {
  return Object.keys(file.on ?? {}).join() === "schedule" ? { ...file, jobs: {} } : file;
}

const workflow = z.object({
  name: text.optional(),
  "run-name": text.optional(),
  on: triggers,
  env: variables,
  defaults,
  jobs: z.record(z.string(), job),
});

export type StepDefinition = z.infer<typeof step>;
export type JobDefinition = z.infer<typeof job>;
export type Filters = z.infer<typeof filters>;
export type Workflow = z.infer<typeof workflow> & { name: string; path: string };

const FOLDER = ".github/workflows";
const definitionOfBlob = new Map<string, z.infer<typeof workflow>>();

/** A file that the stand-in cannot run is a violation, so that no test passes for want of a run. */
export function workflowsAt({ git, world }: Repository, commit: string): Workflow[] {
  const folder = git.entry(commit, FOLDER);
  if (folder?.mode !== MODE.directory) return [];
  const files = readTree(git.objects, folder.sha).filter((file) => /\.ya?ml$/.test(file.path));
  return files.flatMap((file) => {
    const path = `${FOLDER}/${file.path}`;
    try {
      const definition =
        definitionOfBlob.get(file.sha) ??
        workflow.parse(withoutScheduledJobs(parse(git.objects.read("blob", file.sha).toString())));
      definitionOfBlob.set(file.sha, definition);
      return [{ ...definition, name: definition.name ?? path, path }];
    } catch (error) {
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
      world.violations.push(`${path} is invalid or not emulated: ${reason}`);
      return [];
    }
  });
}
