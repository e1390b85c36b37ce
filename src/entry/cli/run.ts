import { splitList } from "../../core/text.ts";
import * as lateral from "../../index.ts";
import { runView } from "../../report/terminal/run.ts";
import type { CliCommand } from "./command.ts";
import { EXIT } from "./exit.ts";
import { callLibrary, declareLocalOptions } from "./local-options.ts";
import { Progress } from "./progress.ts";
import { keepingTrajectories } from "./trajectories.ts";

const MORE_HELP = `
Personas: hacker, contrarian, simplifier, architect, researcher.
They need a model: set OPENAI_API_KEY, or OPENAI_BASE_URL and LATERAL_MODEL. The experiments need none.

JSON: { directive, reason, failures,
        suggestions: [{ title, personas, diagnosis, assumption, patch, basis, expectations, review, caveats }],
        discarded: [{ title, personas, verdict, reason }], findings: [{ persona, text, notable }],
        attempts: [{ persona, outcome, detail, questions }],
        usage: { requests, inputTokens, outputTokens, trials, runs, runnerSeconds }, model, warnings, comment }

One run may print 100 MB. \`go test\` is given -v, so that it names its tests.
The command runs on a copy of the working tree, uncommitted changes included. Your files never change.
The exit status is 0 if the command passes already or a patch was verified, 1 if not, and 2 for a usage or
set-up error.

Examples:
  lateral run -- npm test
  lateral run --persona all --hint "it only fails in UTC" -- pytest tests/test_dates.py
  lateral run --json -- go test ./... | jq -j '.suggestions[0].patch' | git apply`;

interface Flags {
  persona?: string;
  hint?: string;
  trajectories?: string;
  experiments: boolean;
  resolve: boolean;
  json?: boolean;
}

export const run: CliCommand = {
  name: "run",

  declare(command) {
    command
      .summary("look for another way to turn a failing command green")
      .description(
        "Runs the experiments and asks the personas, and shows only the patches that pass the gate.",
      )
      .usage("[options] -- COMMAND...")
      .option("--persona <all|NAME,...>", "whom to ask (default: the one that fits best)")
      .option("--hint <TEXT>", "something that the personas should know")
      .option(
        "--trajectories <FOLDER>",
        "where to write what each persona did (default: under ~/.local/state/lateral)",
      )
      .option("--no-experiments", "only ask the personas")
      .option("--no-resolve", "do not let a package manager use the network to update a lockfile");
    declareLocalOptions(command).addHelpText("after", MORE_HELP);
  },

  async run(command) {
    const { persona, hint, experiments, resolve, trajectories, json } = command.opts<Flags>();
    // An empty list would ask for the best fit, and hide the mistake.
    const personas = persona === undefined ? [] : splitList(persona).length > 0 ? splitList(persona) : [""];
    const progress = new Progress({ failureIsResult: !json });
    const onEvent = keepingTrajectories(trajectories, progress);
    const result = await callLibrary(command, progress, (options) =>
      lateral.run({ ...options, personas, hint, experiments, resolve, onEvent }),
    );
    return {
      exitCode: result.directive === "CONVERGE" || result.suggestions.length > 0 ? EXIT.ok : EXIT.no,
      json: result,
      view: (paint) => runView(result, paint),
    };
  },
};
