import { screenful } from "../../report/terminal/failure.ts";
import { coloured, plain, printable } from "../../report/terminal/style.ts";
import type { Result } from "./command.ts";
import { EXIT } from "./exit.ts";

const COLUMNS_WITHOUT_TERMINAL = 120;
/** `JSON.stringify` leaves these as they are, and some terminals obey them. */
const HIGH_CONTROLS = /[\x7f-\x9f]/g;

export function printResult({ json, view }: Result, asJson: boolean): void {
  const escaped = (code: string): string => `\\u00${code.charCodeAt(0).toString(16)}`;
  printView(asJson ? () => JSON.stringify(json, null, 2).replace(HIGH_CONTROLS, escaped) : view);
}

export function printView(view: Result["view"]): void {
  const { stdout, env } = process;
  const wantsColour = stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  stdout.write(`${view(wantsColour ? coloured : plain, stdout.columns || COLUMNS_WITHOUT_TERMINAL)}\n`);
}

/** `output` is what the user's command printed. */
export function printError(message: string, output = ""): void {
  process.stderr.write(`${printable([...screenful(output), `lateral: ${message}`].join("\n"))}\n`);
}

/** A reader that has seen enough, such as `head`, is no fault. A full disk is. */
export function watchOutput(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    printError(`the output could not be written (${error.message}). Send it somewhere else.`);
    process.exit(EXIT.usage);
  });
}
