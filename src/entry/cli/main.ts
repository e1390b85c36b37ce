#!/usr/bin/env node
// A hook runs after each of an agent's commands, so it has a small bundle of its own, and this file only chooses.
const args = process.argv.slice(2);
const program = () => import("./start.ts");

if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  const { runHook } = await import("../hooks/main.ts");
  await runHook(args.slice(1), async () => (await program()).loadSlowWork());
} else await (await program()).start(args);
