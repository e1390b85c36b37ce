import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { planInit } from "../../src/platforms/github/setup/init.ts";
import { workflowsOf } from "./repositories.ts";

/** Two CI workflows, with the files that the release's `init` wrote for them, or those that today's writes. */
export function workflowsWrittenBy(version: "release" | "today"): Record<string, string> {
  const released = workflowsOf("released");
  const plan = planInit(new Map(Object.entries(released)), DEFAULT_CONFIG, { forks: true });
  const written = version === "today" ? (plan?.files ?? []) : [];
  const files = [...Object.entries(released), ...written.map(({ name, text }) => [name, text])];
  return Object.fromEntries(files.map(([name, text]) => [`.github/workflows/${name}`, text]));
}
