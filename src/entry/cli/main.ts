#!/usr/bin/env node
import { SetupError } from "../../core/setup-error.ts";
import { prepareNode } from "../../library/node.ts";
import { EXIT } from "./exit.ts";
import { holdYoungGeneration } from "./young-generation.ts";

try {
  await prepareNode();
  const { runProgram } = await import("./program.ts");
  holdYoungGeneration();
  // Unlike `process.exit`, this lets a pipe take all of the output first.
  process.exitCode = await runProgram(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof SetupError ? `lateral: ${error.message}` : error);
  process.exitCode = EXIT.usage;
}
