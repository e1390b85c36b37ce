import {
  CONFIG_PATH,
  type Config,
  type ConfigResult,
  DEFAULT_CONFIG,
  namesWorkflow,
} from "../../../core/config.ts";
import type { ModelReply } from "../../../core/model.ts";
import { unique } from "../../../core/text.ts";
import { auditGateWorkflow } from "../workflows/audit.ts";
import { mapping, parseWorkflow, triggersOf } from "../workflows/yaml.ts";
import { driftBetween } from "./drift.ts";
import { type GatePlan, planGate } from "./plan.ts";
import { sweepProblems, triageProblems, triageUpdates } from "./triage-audit.ts";
import {
  findCi,
  namesOf,
  SWEEP_FILE,
  triageFileIn,
  WORKFLOW_FOLDER,
  type WorkflowFiles,
} from "./workflows.ts";

export interface Checkup {
  name: "config" | "model" | "gate" | "triage" | "sweep" | "drift" | "github" | "ref" | "run" | "log";
  /** Only a problem makes `lateral doctor` fail. */
  status: "ok" | "note" | "problem";
  summary: string;
  /** What to change. */
  details: string[];
}

/** A model's answer to one tiny request, a malformed setting, or where no model is set. */
export type ModelProbe =
  | { model: string; reply: ModelReply; withTool: boolean }
  | { malformed: string }
  | { missing: keyof typeof HOW_TO_SET };

const HOW_TO_SET = {
  shell: "To check one, set OPENAI_API_KEY or OPENAI_BASE_URL.",
  job: "Add the repository secret OPENAI_API_KEY, or set the input openai-base-url.",
};

const FORKS_NEED_CACHE_MODE =
  "Code from forks and Dependabot is not run, since the gate lacks `cache-mode: read`. `lateral init --forks --force` adds that key, which github.com knows and actionlint 1.7 does not.";

export const WRITE_THE_GATE =
  "Only GitHub Actions jobs are copied, so write the others into the gate by hand, each named as its check is. Lateral's examples/lateral-gate.yml shows how.";

export function checkUp(
  files: WorkflowFiles,
  parsed: ConfigResult,
  probe: ModelProbe,
  otherCi: string[] = [],
): Checkup[] {
  const config = parsed.ok ? parsed.config : DEFAULT_CONFIG;
  const gate = files.get(config.gateWorkflow);
  const plan = planGate(files, config, false);
  const checkups = [
    checkConfig(files, parsed),
    checkModel(probe),
    checkGate(gate, config, otherCi.length > 0 && plan.jobs.length === 0),
    checkTriage(files, plan, otherCi),
    ...checkSweep(files),
  ];
  return gate === undefined || config.gate === "dispatch"
    ? checkups
    : [...checkups, checkDrift(gate, plan, otherCi.length > 0)];
}

/** Why strangers' code is not run, with one line for all the jobs that lack `cache-mode`. */
export function strangerNotes(unsafeForStrangers: string[]): string[] {
  return unique(
    unsafeForStrangers.map((risk) =>
      risk.includes("cache-mode") ? FORKS_NEED_CACHE_MODE : `${risk} Until then, code from forks is not run.`,
    ),
  );
}

function outcome(name: Checkup["name"], problems: string[], bad: string, good: string): Checkup {
  return problems.length > 0
    ? { name, status: "problem", summary: bad, details: problems }
    : { name, status: "ok", summary: good, details: [] };
}

function checkConfig(files: WorkflowFiles, parsed: ConfigResult): Checkup {
  if (!parsed.ok) return outcome("config", parsed.problems, `${CONFIG_PATH} is invalid.`, "");
  const names = findCi(files, parsed.config).all.flatMap(namesOf);
  const unknown = parsed.config.workflows
    .filter((name) => !namesWorkflow(name, names))
    .map(
      (name) =>
        `\`workflows\` lists "${name}", but no workflow has that name or file name. Correct or remove it.`,
    );
  return outcome("config", unknown, `${CONFIG_PATH} names what does not exist.`, "The settings are valid.");
}

function checkModel(probe: ModelProbe): Checkup {
  if ("missing" in probe) {
    const details = [`${HOW_TO_SET[probe.missing]} Without a model, only the experiments run.`];
    return { name: "model", status: "note", summary: `No model is set in this ${probe.missing}.`, details };
  }
  if ("malformed" in probe)
    return outcome("model", [probe.malformed], "The model's settings are malformed.", "");
  const { model, reply, withTool } = probe;
  const bad = `${model} cannot be used.`;
  if (reply.kind !== "text" && (withTool || reply.kind !== "refused"))
    return outcome("model", [reply.detail], bad, "");
  if (reply.kind !== "text" || !withTool) return outcome("model", [], bad, `${model} answers.`);
  if (reply.calls?.length) return outcome("model", [], bad, `${model} calls tools.`);
  if (!/"ok"\s*:/.test(reply.text)) {
    const how = reply.truncated
      ? "used up its tokens before it answered"
      : "neither called the tool nor wrote JSON";
    return outcome("model", [`It ${how}. Set LATERAL_MODEL to a model that calls tools.`], bad, "");
  }
  const details = [
    "Personas will answer in JSON instead. For tools, llama.cpp needs --jinja, and vLLM a tool parser.",
  ];
  return { name: "model", status: "note", summary: `${model} answers, but called no tool.`, details };
}

function checkGate(gate: string | undefined, config: Config, isByHand: boolean): Checkup {
  const path = `${WORKFLOW_FOLDER}/${config.gateWorkflow}`;
  if (config.gate === "dispatch") {
    const summary = "With `gate: dispatch`, patches run in CI's own workflows, beside their secrets.";
    return { name: "gate", status: "note", summary, details: [] };
  }
  if (gate === undefined) {
    return outcome(
      "gate",
      [`${isByHand ? WRITE_THE_GATE : "Run `lateral init`."} Until then, no patch can be verified.`],
      `${path} is missing.`,
      "",
    );
  }
  const { problems, unsafeForStrangers } = auditGateWorkflow(gate);
  const checkup = outcome("gate", problems, `${path} cannot be used.`, `${path} passes the audit.`);
  return problems.length === 0 && unsafeForStrangers.length > 0
    ? { ...checkup, status: "note", details: strangerNotes(unsafeForStrangers) }
    : checkup;
}

function checkTriage(files: WorkflowFiles, plan: GatePlan, otherCi: string[]): Checkup {
  const file = triageFileIn(files);
  const content = files.get(file);
  const path = `${WORKFLOW_FOLDER}/${file}`;
  if (content === undefined) {
    const details = ["Run `lateral init`, unless you use the App or the Action as a step of CI."];
    return { name: "triage", status: "note", summary: `${path} is missing.`, details };
  }
  const problems = [...triageProblems(content, plan.watched)];
  const updates = [...triageUpdates(content, plan, otherCi)];
  if (!files.has(SWEEP_FILE) && !("schedule" in triggersOf(mapping(parseWorkflow(content)))))
    updates.push(`Add ${SWEEP_FILE}, or an unfinished round waits for the next event.`);
  const checkup = outcome("triage", problems, `${path} needs a change.`, `${path} watches CI.`);
  if (updates.length === 0) return checkup;
  const remedy = "`lateral init --force` makes these changes, and replaces your own edits.";
  return {
    ...checkup,
    status: problems.length > 0 ? "problem" : "note",
    details: [...problems, ...updates, remedy],
  };
}

/** Silent while it is sound, as it is only the triage workflow's clock. */
function checkSweep(files: WorkflowFiles): Checkup[] {
  const sweep = files.get(SWEEP_FILE);
  const problems = sweep === undefined ? [] : [...sweepProblems(sweep, files)];
  return problems.length > 0
    ? [outcome("sweep", problems, `${WORKFLOW_FOLDER}/${SWEEP_FILE} cannot run.`, "")]
    : [];
}

function checkDrift(gate: string, plan: GatePlan, hasOtherCi: boolean): Checkup {
  if ("problem" in plan.gate) {
    return {
      name: "drift",
      status: "note",
      summary: "The gate was not compared with CI.",
      details: [plan.gate.problem],
    };
  }
  const drift = driftBetween(plan.gate.text, gate, hasOtherCi);
  const remedy =
    drift.length > 0 ? ["Run `lateral init --force` to make the gate again, or edit it to match."] : [];
  return outcome("drift", [...drift, ...remedy], "The gate has drifted from CI.", "The gate matches CI.");
}
