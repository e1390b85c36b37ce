import type { Config } from "../../../core/config.ts";
import { listSome, unique } from "../../../core/text.ts";
import { mapping, parseWorkflow, text } from "../workflows/yaml.ts";
import { strangerNotes } from "./checkup.ts";
import { type GatePlan, planGate } from "./plan.ts";
import { PLACEHOLDER_ACTION, triageWorkflow } from "./triage-workflow.ts";
import { lateralSteps, triageFileIn, type WorkflowFiles } from "./workflows.ts";

export interface InitOptions {
  action?: string;
  forks?: boolean;
}

export interface InitPlan extends Pick<GatePlan, "jobs" | "leftOut"> {
  files: { name: string; text: string; status: "created" | "replaced" | "unchanged" }[];
  /** The names of the workflows that the triage workflow follows. */
  watched: string[];
  /** Why no gate is among the files. */
  gateProblem: string | null;
  notes: string[];
  nextSteps: string[];
}

/** Null for a repository without CI. Choices that an earlier run has written are kept unless given anew. */
export function planInit(existing: WorkflowFiles, config: Config, options: InitOptions): InitPlan | null {
  const earlier = (name: string) => mapping(parseWorkflow(existing.get(name) ?? ""));
  const triageFile = triageFileIn(existing);
  const action = options.action ?? (text(lateralSteps(earlier(triageFile))[0]?.uses) || PLACEHOLDER_ACTION);
  const forks = options.forks ?? "cache-mode" in earlier(config.gateWorkflow);
  const { gate, jobs, leftOut, emptied, ...plan } = planGate(existing, config, forks);
  const watched = unique(plan.watched.map(({ name }) => name));
  if (watched.length === 0) return null;

  const file = (name: string, content: string): InitPlan["files"][number] => ({
    name,
    text: content,
    status: !existing.has(name) ? "created" : existing.get(name) === content ? "unchanged" : "replaced",
  });
  const triage = file(triageFile, triageWorkflow(watched, action));
  const nextSteps = [
    ...(action === PLACEHOLDER_ACTION
      ? [`Replace ${action} in ${triageFile} with the Action's address, or give it with --action.`]
      : []),
    "Add the repository secret OPENAI_API_KEY. Without a model, only the experiments run.",
    "Commit the files to the default branch, and run `lateral doctor` whenever CI changes.",
  ];
  const common = { watched, leftOut, nextSteps };
  if ("problem" in gate)
    return { ...common, files: [triage], jobs: [], gateProblem: gate.problem, notes: [] };

  const notes = [
    ...(emptied.length > 0 ? [`Jobs run without ${listSome(emptied, 8)}, as they do for a fork.`] : []),
    ...(forks
      ? []
      : [
          "Cache saving is off in the actions that Lateral knows, but other actions, and a patch itself, can still save.",
        ]),
    ...strangerNotes(gate.unsafeForStrangers),
  ];
  return { ...common, files: [triage, file(config.gateWorkflow, gate.text)], jobs, gateProblem: null, notes };
}
