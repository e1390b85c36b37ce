import type { ActionEnvironment } from "../environment.ts";
import type { ActionResult } from "../result.ts";

export function runStep(_environment: ActionEnvironment): Promise<ActionResult> {
  return Promise.reject(new Error("The input command is not supported yet."));
}
