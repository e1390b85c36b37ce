import { known, type Term } from "../workflows/expression.ts";
import type { Mapping } from "../workflows/yaml.ts";
import type { Workflow } from "./workflows.ts";

/** A job of the gate. */
export interface GateJob {
  id: string;
  name: string;
  /** The file of the workflow that CI starts, which may have called another. */
  workflow: string;
  needs: string[];
  condition: Term;
  body: Mapping;
  /** Why it is of no use unless another job needs it. */
  helperOnly: string | null;
}

/** What has become of a job of CI, as the jobs that need it see it. */
export interface Placement {
  /** The jobs of the gate to wait for in its stead. */
  waitFor: string[];
  result: Term;
  /** Undefined for an output that went with a job that was left out. */
  output(name: string): Term | undefined;
  /** Whether artifacts went with it. */
  lostArtifacts: boolean;
}

/** One run of a workflow: started by CI's event, or called by a job. */
export interface Scope {
  workflow: Workflow;
  /** The workflows that led to this one, the started one first. */
  callers: Workflow[];
  idPrefix: string;
  namePrefix: string;
  /** What the calling job waits for and asks. */
  waitFor: string[];
  condition: Term;
  /** A caller's matrix that only the run can expand. */
  strategy: unknown;
  input(name: string): Term;
  /** Undefined where the secret is the repository's own of that name. */
  secret(name: string): Term | undefined;
}

export const SKIPPED: Placement = {
  waitFor: [],
  result: known("skipped"),
  output: () => known(""),
  lostArtifacts: false,
};

export function startedScope(workflow: Workflow): Scope {
  return {
    workflow,
    callers: [],
    idPrefix: "",
    namePrefix: "",
    waitFor: [],
    condition: known(true),
    strategy: undefined,
    input: () => known(null),
    secret: () => undefined,
  };
}

/** A valid id that none of `jobs` has. Where the wanted one is taken, the name of its workflow's file goes before it. */
export function freeId(wanted: string, file: string, jobs: GateJob[]): string {
  const isTaken = (id: string): boolean => jobs.some((job) => job.id.toLowerCase() === id.toLowerCase());
  const valid = (id: string): string =>
    id
      .replace(/[^\w-]/g, "-")
      .replace(/^(?=[\d-])/, "_")
      .slice(0, 90);
  const stem = valid(isTaken(valid(wanted)) ? `${file.replace(/\.ya?ml$/, "")}-${wanted}` : wanted);
  let id = stem;
  for (let number = 2; isTaken(id); number++) id = `${stem}-${number}`;
  return id;
}
