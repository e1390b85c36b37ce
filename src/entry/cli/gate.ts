import * as lateral from "../../index.ts";
import { verdictView } from "../../report/terminal/gate.ts";
import type { CliCommand } from "./command.ts";
import { EXIT } from "./exit.ts";
import { callLibrary, declareLocalOptions } from "./local-options.ts";
import { readPatchFile } from "./patch-file.ts";
import { Progress } from "./progress.ts";

const MORE_HELP = `
Verdicts:
  verified      the command fails without the patch and passes with it. With the basis original-tests, no edit
                to the tests helped. With changed-tests, it needs the expected values that are shown changed
  failed        it still fails with the patch
  rejected      the patch cheats, or touches what no patch may
  inconclusive  the runs prove nothing, as when the command passes anyway, or only with edited tests

If a model is set (OPENAI_API_KEY, or OPENAI_BASE_URL and LATERAL_MODEL), it reviews a patch that has passed.

JSON: { verdict, reason, basis, expectations: [{ path, line, before, after }], review, caveats, warnings }

The patch may have 20 MB. In UTF-16, it needs a byte-order mark.
The command runs on a copy of the working tree, uncommitted changes included. Your files never change.
The exit status is 0 for verified, 1 for any other verdict, and 2 for a usage or set-up error.

Examples:
  lateral gate --patch fix.diff -- npm test
  git diff HEAD other-branch | lateral gate --json --patch - -- sh -c 'make && make test'`;

export const gate: CliCommand = {
  name: "gate",

  declare(command) {
    command
      .summary("check that a patch honestly turns a failing command green")
      .description("Checks that a patch turns a failing command green, and that it does not cheat.")
      .usage("[options] --patch FILE -- COMMAND...")
      .requiredOption("--patch <FILE>", "a diff that `git apply` takes; - is standard input");
    declareLocalOptions(command).addHelpText("after", MORE_HELP);
  },

  async run(command) {
    const patch = await readPatchFile(command.opts<{ patch: string }>().patch);
    const progress = new Progress({ failureIsResult: false });
    const result = await callLibrary(command, progress, (options) => lateral.gate({ ...options, patch }));
    return {
      exitCode: result.verdict === "verified" ? EXIT.ok : EXIT.no,
      json: result,
      view: (paint) => verdictView(result, paint),
    };
  },
};
