import type { OpenReader, Reader, Report } from "../reader.ts";
import { SourceErrors } from "./source-errors.ts";

/** Tests that drive a compiler print its errors too, but then the build goes on. */
const WENT_ON = ["BUILD SUCCESSFUL", "[INFO] BUILD SUCCESS", "[INFO] Results:", "Results :"];

/** Run by hand, by Gradle or by Ant. What goes through Maven's logger is for Maven's reader. */
export const javac: Reader = {
  tool: "javac",
  starts: WENT_ON,
  contains: [" error: "],
  open: (report) => openCompiler(report, /^(?!\[|Error: )(?=[^ ].*\.java:\d+: error: )/),
};

export const kotlinc: Reader = {
  tool: "kotlinc",
  starts: ["e: ", ...WENT_ON],
  open: (report) => openCompiler(report, /^e: /),
};

export const checkstyle: Reader = {
  tool: "checkstyle",
  starts: ["[ant:checkstyle] [ERROR] ", ...WENT_ON],
  open: (report) => openCompiler(report, /^\[ant:checkstyle\] \[ERROR\] /),
};

function openCompiler(report: Report, start: RegExp): OpenReader {
  const errors = new SourceErrors(report);
  return {
    read: ({ text }) => {
      const body = text.replace(/^ *\[javac\]/, "").trimStart();
      if (WENT_ON.some((sign) => body.startsWith(sign))) errors.discard();
      else if (!start.test(body) || !errors.read(body.replace(start, ""))) errors.readContinuation(body);
      return errors.wantsMore;
    },
    close: () => errors.flush(),
  };
}
