#!/usr/bin/env node
import { EXIT } from "./exit.ts";
import { holdYoungGeneration } from "./young-generation.ts";

const OLDEST_NODE = 20;
const NODE_WITHOUT_SHIMS = 24;
const node = Number.parseInt(process.versions.node, 10);

if (node < OLDEST_NODE) {
  console.error(`lateral: this is Node ${node}. Run Lateral with Node ${OLDEST_NODE} or later.`);
  process.exitCode = EXIT.usage;
} else {
  if (node < NODE_WITHOUT_SHIMS) await import("./shims.ts");
  const { runProgram } = await import("./program.ts");
  holdYoungGeneration();
  // Unlike `process.exit`, this lets a pipe take all of the output first.
  process.exitCode = await runProgram(process.argv.slice(2));
}
