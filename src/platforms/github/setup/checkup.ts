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
import { driftBetween } from "./drift.ts";
import { type GatePlan, planGate } from "./plan.ts";
import { triageProblems } from "./triage-audit.ts";
import { findCi, namesOf, triageFileIn, WORKFLOW_FOLDER, type WorkflowFiles } from "./workflows.ts";

export interface Checkup {
  name: "config" | "model" | "gate" | "triage" | "drift";
  /** Only a problem makes `lateral doctor` fail. */
  status: "ok" | "note" | "problem";
  summary: string;
  /** What to change. */
  details: string[];
}

/** A model's answer to one tiny request, a malformed setting, or null where no model is set. */
export type ModelProbe = { model: string; reply: ModelReply } | { malformed: string } | null;

const FORKS_NEED_CACHE_MODE =
  "Code from forks and Dependabot is not run, since the gate lacks `cache-mode: read`. `lateral init --forks --force` adds that key, which github.com knows and actionlint 1.7 does not.";

export function checkUp(files: WorkflowFiles, parsed: ConfigResult, probe: ModelProbe): Checkup[] {
  const config = parsed.ok ? parsed.config : DEFAULT_CONFIG;
  const gate = files.get(config.gateWorkflow);
  const plan = planGate(files, config, false);
  const checkups = [
    checkConfig(files, parsed),
    checkModel(probe),
    checkGate(gate, config),
    checkTriage(files, plan),
  ];
  return gate === undefined || config.gate === "dispatch" ? checkups : [...checkups, checkDrift(gate, plan)];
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
  if (probe === null) {
    const details = [
      "To check one, set OPENAI_API_KEY or OPENAI_BASE_URL. Without a model, only the experiments run.",
    ];
    return { name: "model", status: "note", summary: "No model is set in this shell.", details };
  }
  if ("malformed" in probe)
    return outcome("model", [probe.malformed], "The model's settings are malformed.", "");
  const { model, reply } = probe;
  const problems = reply.kind === "text" || reply.kind === "refused" ? [] : [reply.detail];
  return outcome("model", problems, `${model} cannot be used.`, `${model} answers.`);
}

function checkGate(gate: string | undefined, config: Config): Checkup {
  const path = `${WORKFLOW_FOLDER}/${config.gateWorkflow}`;
  if (config.gate === "dispatch") {
    const summary = "With `gate: dispatch`, patches run in CI's own workflows, beside their secrets.";
    return { name: "gate", status: "note", summary, details: [] };
  }
  if (gate === undefined) {
    return outcome(
      "gate",
      ["Run `lateral init`. Until then, no patch can be verified."],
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

function checkTriage(files: WorkflowFiles, { watched }: GatePlan): Checkup {
  const file = triageFileIn(files);
  const content = files.get(file);
  const path = `${WORKFLOW_FOLDER}/${file}`;
  if (content === undefined) {
    const details = ["Run `lateral init`, unless you use the App or the Action as a step of CI."];
    return { name: "triage", status: "note", summary: `${path} is missing.`, details };
  }
  return outcome(
    "triage",
    [...triageProblems(content, watched)],
    `${path} needs a change.`,
    `${path} watches CI.`,
  );
}

function checkDrift(gate: string, plan: GatePlan): Checkup {
  if ("problem" in plan.gate) {
    return {
      name: "drift",
      status: "note",
      summary: "The gate was not compared with CI.",
      details: [plan.gate.problem],
    };
  }
  const drift = driftBetween(plan.gate.text, gate);
  const remedy =
    drift.length > 0 ? ["Run `lateral init --force` to make the gate again, or edit it to match."] : [];
  return outcome("drift", [...drift, ...remedy], "The gate has drifted from CI.", "The gate matches CI.");
}
