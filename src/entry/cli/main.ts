#!/usr/bin/env node
// A hook runs after each of an agent's commands, so it has a small bundle of its own, and this file only chooses.
import { loadHook } from "../hooks/load.ts";

const args = process.argv.slice(2);
const program = () => import("./start.ts");

if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  try {
    const { runHook, keepCompiled } = loadHook();
    const hasReadFailure = await runHook(args.slice(1), async () => (await program()).loadSlowWork());
    if (hasReadFailure) keepCompiled();
  } catch (error) {
    // Whatever goes wrong, the agent gets silence and exit status 0.
    if (process.env.LATERAL_DEBUG) console.error(error);
  }
} else await (await program()).start(args);
