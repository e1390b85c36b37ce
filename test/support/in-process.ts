import { vi } from "vitest";
import type { Finished } from "./lateral-cli.ts";

/**
 * Runs a program's main function as if it were a process with this folder and no other variables. That spares the
 * start of Node and the compiling, which cost more than most commands. Only one can run at a time.
 */
export async function inProcess(cwd: string, env: object, main: () => Promise<number>): Promise<Finished> {
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const printed = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).flatMap((name) => [
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
    // Its listeners would outlive it.
    vi.spyOn(process[name], "on").mockReturnThis(),
  ]);
  try {
    become(cwd, env);
    return { code: await main(), ...printed };
  } finally {
    become(before.cwd, before.env);
    for (const spy of spies) spy.mockRestore();
  }
}

function become(cwd: string, env: object): void {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}
