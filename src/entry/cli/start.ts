import { SetupError } from "../../core/setup-error.ts";
import { prepareNode } from "../../library/node.ts";
import type { LoadSlowWork } from "../hooks/main.ts";
import { EXIT } from "./exit.ts";
import { holdYoungGeneration } from "./young-generation.ts";

export async function start(args: string[]): Promise<void> {
  try {
    await prepareNode();
    const { runProgram } = await import("./program.ts");
    holdYoungGeneration();
    // Unlike `process.exit`, this lets a pipe take all of the output first.
    process.exitCode = await runProgram(args);
  } catch (error) {
    console.error(error instanceof SetupError ? `lateral: ${error.message}` : error);
    process.exitCode = EXIT.usage;
  }
}

export const loadSlowWork: LoadSlowWork = async () => {
  await prepareNode();
  return import("../hooks/slow-work.ts");
};
