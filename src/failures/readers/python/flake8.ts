import { Diagnostics } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";
import { parseCodedLine } from "./coded-line.ts";

export const flake8: Reader = {
  tool: "flake8",
  starts: ["./"],
  contains: [": E", ": F", ": W"],
  open(report) {
    const diagnostics = new Diagnostics(report);
    return {
      read({ text, indent }) {
        const diagnostic = parseCodedLine(text.slice(indent));
        if (diagnostic?.tool !== "flake8") return false;
        diagnostics.error(diagnostic);
        report.highlight("failure");
        return false;
      },
    };
  },
};
