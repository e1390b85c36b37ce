import { Diagnostics } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

const MESSAGE = /^([^\s:]+):(\d{1,9}:\d{1,9}): ([CRWEF]\d{4}): (.+?)(?: \(([a-z-]+)\))?$/;
/** Some messages quote several lines of source. */
const MAX_QUOTED_LINES = 50;

export const pylint: Reader = {
  tool: "pylint",
  starts: ["************* Module "],
  open(report) {
    const diagnostics = new Diagnostics(report);
    let linesSince = 0;
    return {
      read({ text, indent }) {
        const [, path, position, code = "", message = "", name] = MESSAGE.exec(text.slice(indent)) ?? [];
        linesSince = path !== undefined || text.startsWith("*", indent) ? 0 : linesSince + 1;
        if (path === undefined) return linesSince < MAX_QUOTED_LINES;
        diagnostics.error({ path, position, rule: name ?? code, message });
        report.highlight("failure");
        return true;
      },
    };
  },
};
