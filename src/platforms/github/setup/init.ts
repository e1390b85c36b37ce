import type { Config } from "../../../core/config.ts";
import { listSome, unique } from "../../../core/text.ts";
import { mapping, parseWorkflow, text } from "../workflows/yaml.ts";
import { strangerNotes, WRITE_THE_GATE } from "./checkup.ts";
import { type GatePlan, planGate } from "./plan.ts";
import { hearsOtherCi } from "./triage-audit.ts";
import { PLACEHOLDER_ACTION, sweepWorkflow, triageWorkflow } from "./triage-workflow.ts";
import { lateralSteps, SWEEP_FILE, triageFileIn, type WorkflowFiles } from "./workflows.ts";

export interface InitOptions {
  action?: string;
  forks?: boolean;
  otherCi?: boolean;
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

/** What `init` has found out about the repository. */
export interface Surroundings {
  otherCi: string[];
  /** Null where GitHub could not be asked. */
  isPublic: boolean | null;
}

const NO_FORKS = "# Made with --no-forks.\n";

/** Null for a repository without CI. Choices that an earlier run has written are kept unless given anew. */
export function planInit(
  existing: WorkflowFiles,
  config: Config,
  options: InitOptions,
  { otherCi, isPublic }: Surroundings = { otherCi: [], isPublic: false },
): InitPlan | null {
  const triageFile = triageFileIn(existing);
  const earlier = mapping(parseWorkflow(existing.get(triageFile) ?? ""));
  const action = options.action ?? (text(lateralSteps(earlier)[0]?.uses) || PLACEHOLDER_ACTION);
  const hasOtherCi = otherCi.length > 0 || options.otherCi === true || hearsOtherCi(earlier);
  const earlierGate = existing.get(config.gateWorkflow);
  const chosen = options.forks ?? forksChosenIn(earlierGate ?? "");
  // The key does a private repository no harm, so in doubt a new gate gets it.
  const forks = chosen ?? isPublic ?? earlierGate === undefined;
  const { gate, jobs, leftOut, emptied, ...plan } = planGate(existing, config, forks);
  if (plan.watched.length === 0 && !hasOtherCi) return null;
  const watched = unique(plan.awaited.map(({ name }) => name));

  const file = (name: string, content: string): InitPlan["files"][number] => ({
    name,
    text: content,
    status: !existing.has(name) ? "created" : existing.get(name) === content ? "unchanged" : "replaced",
  });
  const triage = file(triageFile, triageWorkflow(watched, action, hasOtherCi));
  const sweep = file(SWEEP_FILE, sweepWorkflow(triageFile));
  const nextSteps = [
    ...(action === PLACEHOLDER_ACTION
      ? [`Replace ${action} in ${triageFile} with the Action's address, or give it with --action.`]
      : []),
    "Add the repository secret OPENAI_API_KEY. Without a model, only the experiments run.",
    "Commit the files to the default branch, and run `lateral doctor` whenever CI changes.",
    'Test them with "Run workflow" under Actions > Lateral, or with `lateral doctor --live`.',
  ];
  const common = { watched, leftOut, nextSteps };
  const others = hasOtherCi
    ? [
        `Lateral follows ${otherCi.join(" and ") || "your other CI"} by its checks and statuses. ${WRITE_THE_GATE}`,
      ]
    : [];
  if ("problem" in gate)
    return { ...common, files: [triage, sweep], jobs: [], gateProblem: gate.problem, notes: others };

  const notes = [
    ...others,
    ...(emptied.length > 0 ? [`Jobs run without ${listSome(emptied, 8)}, as they do for a fork.`] : []),
    ...(forks
      ? [
          `The gate has \`cache-mode: read\`, so that a patch cannot write to the cache and code from forks may run. Older versions of actionlint do not know that key: give them -ignore 'unexpected key "cache-mode"', or use --no-forks.`,
        ]
      : [
          "Cache saving is off in the actions that Lateral knows, but other actions, and a patch itself, can still save.",
        ]),
    ...strangerNotes(gate.unsafeForStrangers),
  ];
  const gateFile = file(config.gateWorkflow, (chosen === false ? NO_FORKS : "") + gate.text);
  return { ...common, files: [triage, gateFile, sweep], jobs, gateProblem: null, notes };
}

function forksChosenIn(gate: string): boolean | null {
  if ("cache-mode" in mapping(parseWorkflow(gate))) return true;
  return gate.includes(NO_FORKS) ? false : null;
}
