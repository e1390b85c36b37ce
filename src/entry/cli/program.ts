import { Command, CommanderError } from "commander";
import { SetupError } from "../../core/setup-error.ts";
import { redact } from "../../redact/redact.ts";
import { version } from "../version.ts";
import { declareAgentCommands } from "./agent-commands.ts";
import type { CliCommand } from "./command.ts";
import { doctor } from "./doctor.ts";
import { EXIT, type ExitCode } from "./exit.ts";
import { gate } from "./gate.ts";
import { init } from "./init.ts";
import { printError, printResult, watchOutput } from "./output.ts";
import { run } from "./run.ts";
import { triage } from "./triage.ts";

const COMMANDS: CliCommand[] = [triage, gate, run, init, doctor];

export async function runProgram(args: string[]): Promise<ExitCode> {
  watchOutput();
  let exitCode: ExitCode = EXIT.ok;
  const program = new Command("lateral")
    .description("Tells bad luck from a dead end in CI, and suggests only fixes that it has seen pass.")
    .version(version)
    .exitOverride();
  explainMisuse(program, "lateral");

  const add = (name: string): Command => explainMisuse(program.command(name), `lateral ${name}`);

  for (const { name, declare, run: perform } of COMMANDS) {
    const command = add(name).option("--json", "print one JSON document and nothing else");
    declare(command);
    command.action(async () => {
      const result = await perform(command);
      printResult(result, command.opts().json === true);
      exitCode = result.exitCode;
    });
  }
  declareAgentCommands(add);

  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    if (error instanceof SetupError) printError(error.message.replaceAll("\n", " "), error.output);
    else printError(describeCrash(error));
    return EXIT.usage;
  }
}

function explainMisuse(command: Command, name: string): Command {
  return command.configureOutput({
    outputError(message) {
      const problem = message.replace(/^error: /, "").replaceAll("\n", " ");
      printError(`${problem.trim().replace(/(?<![.)])$/, ".")} See \`${name} --help\`.`);
    },
  });
}

function describeCrash(error: unknown): string {
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return `an unexpected error stopped the command. Please report it with the lines below.\n${redact(detail)}`;
}
