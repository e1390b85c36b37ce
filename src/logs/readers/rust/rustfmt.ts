import { locationOf } from "../../normalise.ts";
import type { Reader } from "../reader.ts";

const DIFF = /^Diff in (?:\\\\\?\\)?(.+\.rs)(?::| at line )(\d{1,9}):$/;

export const rustfmt: Reader = {
  tool: "rustfmt",
  starts: ["Diff in "],
  open: (report) => ({
    read: ({ text }) => {
      const [, path, line] = DIFF.exec(text) ?? [];
      if (path === undefined) return false;
      const location = locationOf(path, line);
      report.failure({ identity: location.path, message: "The file is not formatted", test: null, location });
      report.highlight("failure");
      return false;
    },
  }),
};
