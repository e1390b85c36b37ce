import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import { detach } from "../../text.ts";
import { Diagnostics } from "../diagnostics.ts";
import type { Reader } from "../reader.ts";

const UNFORMATTED = /^\[warn\] ([^\s:][^:]*\.\w+)$/;
const UNPARSED = /^\[error\] ([^\s:][^:]*): (SyntaxError): (.+?)(?: \((\d{1,9}:\d{1,9})\))?$/;

/** `prettier --check`. */
export const prettier: Reader = {
  tool: "prettier",
  starts: ["Checking formatting...", "[warn] ", "[error] "],
  open(report) {
    const diagnostics = new Diagnostics(report);
    const files = new CappedMap<string>(MAX_FAILURES);
    // Other tools print "[warn]" too. Prettier's opening line goes to another stream, and may arrive late.
    let isPrettier = false;
    return {
      read({ text, indent }) {
        const body = text.slice(indent);
        isPrettier ||= body === "Checking formatting..." || body.startsWith("[warn] Code style issues found");
        const file = UNFORMATTED.exec(body)?.[1];
        if (file !== undefined) files.set(detach(file), detach(file));
        const [, path, rule = "", message = "", position] = (isPrettier && UNPARSED.exec(body)) || [];
        if (path !== undefined) diagnostics.error({ path, position, rule, message });
        if (isPrettier && (file ?? path)) report.highlight("failure");
        return false;
      },
      close() {
        if (isPrettier) for (const file of files.values()) diagnostics.unformatted(file);
      },
    };
  },
};
