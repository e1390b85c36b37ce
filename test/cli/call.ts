import { runProgram } from "../../src/entry/cli/program.ts";
import { inProcess } from "../support/in-process.ts";
import { type Finished, plainEnvironment } from "../support/lateral-cli.ts";

/** The whole command line, from its words to its output, without a process of its own. */
export function callLateral(cwd: string, args: string[], env: object = {}): Promise<Finished> {
  return inProcess(cwd, { ...plainEnvironment(), ...env }, () => runProgram(args));
}
