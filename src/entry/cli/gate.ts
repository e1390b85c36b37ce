import { SetupError } from "../../core/setup-error.ts";
import { verdictView } from "../../report/terminal/gate.ts";
import type { PatchVerdict } from "../../round/gate-patch.ts";
import type { CliCommand } from "./command.ts";
import { EXIT } from "./exit.ts";
import { declareLocalOptions, type LocalOptions } from "./local-options.ts";
import type { LocalSession } from "./local-session.ts";

const MORE_HELP = `
Verdicts:
  verified      the command fails without the patch and passes with it, with no sign of cheating
  failed        it still fails with the patch
  rejected      the patch cheats, or touches what no patch may
  inconclusive  the runs prove nothing, as when the command passes anyway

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
    const options = command.opts<LocalOptions & { patch: string }>();
    const { withLocalSession } = await import("./local-session.ts");
    const result = await withLocalSession(command.args, options, async (session) => ({
      ...(await judge(options.patch, session)),
      warnings: session.warnings,
    }));
    return {
      exitCode: result.verdict === "verified" ? EXIT.ok : EXIT.no,
      json: result,
      view: (paint) => verdictView(result, paint),
    };
  },
};

async function judge(path: string, { checkout, lab, config, progress }: LocalSession): Promise<PatchVerdict> {
  const { readPatchFile } = await import("./patch-file.ts");
  const { gatePatch } = await import("../../round/gate-patch.ts");
  const patch = await checkout.changesFromPatch(await readPatchFile(path));
  if (patch.kind === "invalid") throw new SetupError(patch.reason);
  if (patch.kind === "forbidden") return { verdict: "rejected", reason: patch.reason, caveats: [] };
  return gatePatch(patch.changes, {
    tree: { commit: checkout.head, base: checkout.mergeBase, merged: false },
    reader: checkout.reader,
    lab,
    protectedPaths: config.protectedPaths,
    onStep: (step) => progress.say(step),
  });
}
