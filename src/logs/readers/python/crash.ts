import { locationOf, normaliseTestName } from "../../normalise.ts";
import type { Reader } from "../reader.ts";

const FATAL = "Fatal Python error: ";
const FRAME = /^File "([^"]+)", line (\d{1,9}) in (\S+)$/;
const MAX_LINES = 500;

/** A test that crashes the interpreter gets no report. Only the stack that pytest dumps names it. */
export const pytestCrash: Reader = {
  tool: "pytest",
  starts: [],
  contains: [FATAL],
  open(report) {
    let message = "";
    let linesLeft = 0;
    let inCrashedThread = false;
    let callee: string[] = [];
    return {
      read({ text, indent }) {
        const body = text.slice(indent);
        if (body.includes(FATAL)) {
          message = body.slice(body.indexOf(FATAL));
          linesLeft = MAX_LINES;
          inCrashedThread = false;
          report.highlight("failure");
        } else if (indent === 0) inCrashedThread = body.startsWith("Current thread ");
        const frame = inCrashedThread ? FRAME.exec(body) : null;
        const [, path, line, name] = callee;
        callee = frame ?? [];
        if (frame?.[3] !== "pytest_pyfunc_call" || path === undefined) return --linesLeft > 0;

        // The path of an installed package holds the Python version, which is the matrix leg.
        const location = locationOf(path.replace(/^.*site-packages[\\/]/, ""), line);
        // The stack omits the test's class and parameters, so a passing run may name it otherwise.
        report.failure({
          identity: normaliseTestName(`${location.path}::${name}`),
          test: null,
          message,
          location,
        });
        return false;
      },
    };
  },
};
