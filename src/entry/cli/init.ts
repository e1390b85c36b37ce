import { InvalidArgumentError } from "commander";
import { SetupError } from "../../core/setup-error.ts";
import type { InitOptions } from "../../platforms/github/setup/init.ts";
import type { CliCommand } from "./command.ts";
import { EXIT } from "./exit.ts";

const MORE_HELP = `
It writes three files under .github/workflows/:
  lateral.yml        runs the Action when CI ends, on /lateral, and as a self-test from its "Run workflow" button
  lateral-sweep.yml  calls lateral.yml every two hours
  lateral-gate.yml   a copy of your CI jobs without secrets, in which patches are tried

The gate copies the workflows that run on pull requests or, if there are none, on every branch's pushes. Jobs keep
their names, and local reusable workflows are inlined. Conditions are settled as for a pull request that is ready
for review, has no labels and changes every path. Optional secrets are emptied, known actions stop saving caches,
and actions that need a retired Node are upgraded. Self-hosted runners are kept.

It leaves out:
  - jobs and steps that sum up, release, deploy, label, comment, upload reports, or check the pull request's title
  - steps that need a secret, and the whole job if such a step runs its tests
  - jobs that use an environment or cloud credentials, call another repository's workflow, or check out the base
  - jobs that may fail, have no checkout, or need the results of a job that was left out

It judges by names, actions and commands, and reads no scripts or composite actions, so review the result. In the
gate, GITHUB_SHA and GITHUB_REF name the default branch, and GITHUB_BASE_REF is empty.

If the top folder has the settings of another CI system, such as CircleCI or Jenkins, lateral.yml listens for its
results too. Its jobs are not copied: add them to the gate by hand.

The gate gets \`cache-mode: read\` by default if the remote \`origin\` is on github.com, unless one request shows that
the repository is private. Give older versions of actionlint -ignore 'unexpected key "cache-mode"'.
A later run keeps the Action's address and your other choices.

JSON: { files: [{ path, status }], jobs, leftOut: [{ workflow, job, step, reason }], watched, gateProblem, notes,
        nextSteps }

It asks nothing, and lists what it left out of the gate.
The exit status is 0 when all files are in place, 1 when no job can run in the gate, and 2 for a
usage or set-up error, such as a file that differs and no --force.`;

export const init: CliCommand = {
  name: "init",

  declare(command) {
    command
      .summary("write Lateral's workflows from this repository's CI")
      .description(
        "Reads the repository's workflows, and writes the triage workflow, its sweep and the gate.",
      )
      .option("--action <OWNER/REPO@REF>", "the address of the Lateral Action", actionAddress)
      .option("--forks", "add `cache-mode: read`, so that code from forks may run in the gate")
      .option("--no-forks", "leave `cache-mode` out, even in a public repository")
      .option("--other-ci", "listen for a CI system whose settings are not in the top folder")
      .option("--force", "replace files that differ")
      .option(
        "--agent <NAME,...>",
        "set up claude, codex, gemini, cursor or copilot instead of the workflows",
      )
      .option(
        "--hold",
        "with --agent, add a stop hook that holds the agent back once when its green is not honest",
      )
      .addHelpText("after", MORE_HELP);
  },

  async run(command) {
    const { agent, hold = false } = command.opts<{ agent?: string; hold?: boolean }>();
    if (agent !== undefined) return (await import("./init-agent.ts")).initAgents(agent, hold);
    if (hold) throw new SetupError("--hold is for a coding agent. Name one with --agent.");
    const options = command.opts<InitOptions & { force?: boolean }>();
    const [{ readRepository }, { requireValid }, { planInit }, { WORKFLOW_FOLDER }, { initView }] =
      await Promise.all([
        import("./repository.ts"),
        import("../../core/config.ts"),
        import("../../platforms/github/setup/init.ts"),
        import("../../platforms/github/setup/workflows.ts"),
        import("../../report/terminal/init.ts"),
      ]);
    const { files, config, otherCi, write } = await readRepository();
    const { askIfPublic } = await import("./origin.ts");
    const isPublic = options.forks ?? (await askIfPublic(process.env));
    const plan = planInit(files, requireValid(config), options, { otherCi, isPublic });
    if (plan === null) {
      throw new SetupError(
        `no watched workflow in ${WORKFLOW_FOLDER} runs on pull requests. Add your CI there, give --other-ci if it runs elsewhere, or correct \`workflows\` in the config.`,
      );
    }
    const inTheWay = plan.files.filter(({ status }) => status === "replaced").map(({ name }) => name);
    if (inTheWay.length > 0 && !options.force) {
      throw new SetupError(
        `nothing was written, since it would change ${inTheWay.join(" and ")} in ${WORKFLOW_FOLDER}. Give --force to allow that.`,
      );
    }
    for (const { name, text, status } of plan.files) if (status !== "unchanged") await write(name, text);
    const written = plan.files.map(({ name, status }) => ({ path: `${WORKFLOW_FOLDER}/${name}`, status }));
    return {
      exitCode: plan.gateProblem === null ? EXIT.ok : EXIT.no,
      json: { ...plan, files: written },
      view: (paint) => initView(plan, paint),
    };
  },
};

function actionAddress(value: string): string {
  if (/^\w[\w.-]*\/[\w./-]+@[\w./-]+$/.test(value)) return value;
  throw new InvalidArgumentError("Give it as OWNER/REPO@REF, such as acme/lateral@v1.");
}
