import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { planGate } from "../../src/platforms/github/setup/plan.ts";

export const ECOSYSTEMS = ["javascript", "python", "go", "rust", "gradle"];

export function workflowsOf(ecosystem: string): Record<string, string> {
  const folder = new URL(`fixtures/${ecosystem}/`, import.meta.url);
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), "utf8")]),
  );
}

export function gateFor(files: Record<string, string>, forks = false) {
  const plan = planGate(new Map(Object.entries(files)), DEFAULT_CONFIG, forks);
  if ("problem" in plan.gate) throw new Error(plan.gate.problem);
  const { text } = plan.gate;
  const reasons = Object.fromEntries(
    plan.leftOut.map(({ workflow, job, step, reason }) => [step ?? job ?? workflow, reason]),
  );
  return { plan, text, jobs: parse(text).jobs, names: plan.jobs.map(({ name }) => name), reasons };
}

/** A workflow for pull requests. Each job checks out the code and tests it, unless it says otherwise. */
export function ciWith(jobs: Record<string, object>): Record<string, string> {
  const usual = { "runs-on": "ubuntu-latest", steps: [{ uses: "actions/checkout@v6" }, { run: "npm test" }] };
  const whole = Object.entries(jobs).map(([id, job]) => [id, "uses" in job ? job : { ...usual, ...job }]);
  return { "ci.yml": JSON.stringify({ name: "CI", on: "pull_request", jobs: Object.fromEntries(whole) }) };
}
