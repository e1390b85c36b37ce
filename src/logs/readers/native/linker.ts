import type { Reader } from "../reader.ts";

/** GNU ld and gold first, then lld and mold, then Apple's. */
const PROBLEMS: [problem: string, pattern: RegExp][] = [
  ["undefined symbol", /: undefined reference to [`'‘](.+)['’]$/],
  ["duplicate symbol", /: multiple definition of [`'‘]([^'’]+)['’]/],
  ["missing library", /: (?:cannot find|unable to find library|library not found for) (-l[^\s:]+)/],
  ["undefined symbol", /: error: undefined symbol: (.+)$/],
  ["duplicate symbol", /: error: duplicate symbol: (.+)$/],
  ["undefined symbol", /^\s+"(.+)", referenced from:$/],
];

/** The symbol is the identity: the object file that needs it often has a temporary name. */
export const linker: Reader = {
  tool: "ld",
  starts: [],
  contains: [
    ": undefined ",
    ": multiple definition",
    ": duplicate symbol",
    "find -l",
    "library -l",
    "found for -l",
    '", referenced from:',
  ],
  open: (report) => ({
    read: ({ text }) => {
      for (const [problem, pattern] of PROBLEMS) {
        const subject = pattern.exec(text)?.[1];
        if (subject === undefined) continue;
        const message = `${problem} ${subject}`;
        report.failure({ identity: message, message, test: null, location: null });
        report.highlight("failure");
        break;
      }
      return false;
    },
  }),
};
