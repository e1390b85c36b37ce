import type { Model } from "../../core/model.ts";
import { SetupError } from "../../core/setup-error.ts";
import { messageOf } from "../../core/text.ts";
import type { ModelProbe } from "../../platforms/github/setup/checkup.ts";
import { doctorView } from "../../report/terminal/doctor.ts";
import { type CliCommand, wholeNumber } from "./command.ts";
import { EXIT } from "./exit.ts";

const MORE_HELP = `
It checks the config, the model, the gate workflow, the triage workflow, and drift between CI and the gate.
If OPENAI_API_KEY or OPENAI_BASE_URL is set, the model is sent one tiny request. No file changes.
Drift is a difference from the gate that \`lateral init\` would write now, your own edits included. Layout, comments,
job ids, step names, time limits and cache inputs do not count.

With --live it also tries what a round needs, in about two minutes:
  model   makes one tool call
  github  reads the repository, and looks for workflows of Lateral's that are disabled
  ref     creates a commit with a scratch ref under refs/lateral/, and deletes the ref
  run     starts the default branch's gate on that commit, and cancels it if it outlasts --wait
  log     reads a log of that run
The token comes from GH_TOKEN or GITHUB_TOKEN, and the repository from GH_REPO or the remote \`origin\`. For GitHub
Enterprise Server, set GITHUB_API_URL. Your token may have other rights than Lateral's, with which the triage
workflow's "Run workflow" button does the same.

JSON: { ok, checks: [{ name, status: "ok" | "note" | "problem", summary, details }] }

The exit status is 0 when all is well, 1 for a problem, and 2 for a usage or set-up error.`;

export const doctor: CliCommand = {
  name: "doctor",

  declare(command) {
    command
      .summary("check the set-up, and say what to change")
      .description("Checks Lateral's set-up in this repository, and says what to change.")
      .option("--live", "try GitHub and the model for real")
      .option("--wait <SECONDS>", "with --live, how long the gate may run (default: 90)", wholeNumber)
      .addHelpText("after", MORE_HELP);
  },

  async run(command) {
    const { live = false, wait } = command.opts<{ live?: boolean; wait?: number }>();
    if (wait !== undefined && !live)
      throw new SetupError("--wait has a meaning only with --live. Give both.");
    const { readRepository } = await import("./repository.ts");
    const { checkUp } = await import("../../platforms/github/setup/checkup.ts");
    const { files, config, otherCi } = await readRepository();
    const tryGitHub = live ? await (await import("./live.ts")).prepareSelfTest(wait) : async () => [];
    const [probe, tried] = await Promise.all([tryModel(live), tryGitHub(config)]);
    const checks = [...checkUp(files, config, probe, otherCi), ...tried];
    const ok = checks.every(({ status }) => status !== "problem");
    return {
      exitCode: ok ? EXIT.ok : EXIT.no,
      json: { ok, checks },
      view: (paint) => doctorView(checks, paint),
    };
  },
};

async function tryModel(withTool: boolean): Promise<ModelProbe> {
  const { modelFromEnvironment } = await import("../../model/model.ts");
  const { probeModel } = await import("../../model/probe.ts");
  let model: Model | null;
  try {
    model = modelFromEnvironment(process.env);
  } catch (error) {
    return { malformed: messageOf(error) };
  }
  return model ? probeModel(model, withTool) : { missing: "shell" };
}
