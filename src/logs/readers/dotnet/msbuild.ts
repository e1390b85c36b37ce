import { causeOf } from "../../generic/cause.ts";
import { oneLineErrors, positionOf } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

/** `path(line,column): error CODE: message`, after an optional node number. tsc borrows the format. */
const ERROR =
  /^(?:\d+(?::\d+)?>)?((?:[A-Z]:)?(?:[^:(]|\((?!\d))+)(?:\((\d{1,9})(?:,(\d{1,9}))?[\d,-]*\))?: (?:fatal )?error ((?!TS\d)(?:[A-Za-z]{1,12}\d{3,5}|WHITESPACE|FINALNEWLINE|IMPORTS)) ?: (.+)$/;
/** The project, and with it the target framework: each one repeats the error. */
const PROJECT = / \[[^[\]]+\.(?:\w*proj|slnx?)(?:::[^[\]]*)?\]$/;
/** A tool that the build ran has exited with an error, which it has explained itself. */
const WRAPPERS = new Set(["MSB3073", "MSB6006", "MSB8066", "MSB4181"]);

/** `dotnet build`, `dotnet restore` and MSVC. */
export const msbuild: Reader = {
  tool: "msbuild",
  starts: [],
  contains: [": error ", ": fatal error "],
  open: oneLineErrors((body) => {
    const [, origin, line, column, rule = "", text = ""] = ERROR.exec(body) ?? [];
    if (origin === undefined || WRAPPERS.has(rule)) return null;
    const message = text.replace(PROJECT, "");
    const diagnostic = { path: origin.trim(), position: positionOf(line, column), rule, message };
    if (rule !== "NU1301") return diagnostic;
    // NuGet spreads one unreachable feed over several lines, and only some of them give the reason.
    const kind = /\b40[13] \(/.test(message) ? "config" : causeOf(message);
    return kind && { ...diagnostic, kind };
  }),
};
