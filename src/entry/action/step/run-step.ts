import { CONFIG_PATH, DEFAULT_CONFIG } from "../../../core/config.ts";
import { totalUsage } from "../../../core/round.ts";
import { SetupError } from "../../../core/setup-error.ts";
import { capitalised } from "../../../core/text.ts";
import { requireChecksReached } from "../../../library/reached.ts";
import { withOwnPersonas } from "../../../personas/personas.ts";
import { gitHubSettings } from "../../../platforms/github/files.ts";
import { fetchPull, toPullRequest } from "../../../platforms/github/pull.ts";
import { viewOfNothing } from "../../../report/round-view.ts";
import { screenful } from "../../../report/terminal/failure.ts";
import type { Directive } from "../../../triage/plan.ts";
import { failureEvent } from "../../../workspace/check-runner.ts";
import type { Checkout } from "../../../workspace/checkout.ts";
import { type Keep, withCleanup } from "../../signals.ts";
import type { ActionEnvironment } from "../environment.ts";
import type { ActionResult } from "../result.ts";
import { holdsHead } from "./commits.ts";
import { FailedJob, type Settings } from "./failed-job.ts";
import { openJobsCheckout, openMachine } from "./machine.ts";
import { readPast } from "./past.ts";
import { loadComment, runOnPullRequest } from "./pull-request.ts";
import { runRoundAlone } from "./round-alone.ts";
import { TolerantReads } from "./tolerant-reads.ts";
import { commitOf, pullRequestOf, refusalOf, type TestedChange } from "./trigger.ts";
import { findPlace, type Place, waitForLeader } from "./turn.ts";

const LIKELY_FLAKE =
  "The command passed on a copy of the checkout, so the job's failure is likely a flake, or came from another step. The job is still red: re-run it.";
const SETTING_NAMES = { paths: "the input `sandbox-paths`", network: "`network`" };
const NO_SETTINGS: Settings = { config: DEFAULT_CONFIG, personaFiles: { files: {}, problems: [] } };

/** The workflow step: looks into the job that has just failed, on that job's own machine. */
export async function runStep(environment: ActionEnvironment): Promise<ActionResult> {
  const { event, log } = environment;
  const proposed = pullRequestOf(event);
  const refusal = refusalOf(event.name);
  if (refusal) {
    log.warning(refusal);
    return stop(null, "CANCEL", refusal);
  }
  const reads = new TolerantReads(log);
  const place = await findPlace(environment, reads);
  if (place.leader) {
    await waitForLeader(place.leader, environment, reads);
    return stop(proposed, "WAIT", `\`${place.leader.name}\` failed first, and speaks for this matrix.`);
  }

  return withCleanup(async (keep) => {
    const checkout = keep(await openJobsCheckout(environment));
    const isBound = proposed !== null && (await holdsHead(checkout, proposed.head));
    if (proposed && !isBound) {
      log.warning(
        "The checkout is neither the pull request's head nor its merge, so Lateral cannot comment on it. Make no commit before this step.",
      );
    }
    const change = isBound ? proposed : commitOf(event.payload, checkout.materials.repository.tip);
    // A pull request's pushes must not each get a round that no ledger counts.
    const model = proposed && !isBound ? null : environment.model;
    return investigate({ ...environment, model }, change, { checkout, place, reads, keep });
  });
}

async function investigate(
  environment: ActionEnvironment,
  change: TestedChange,
  { checkout, place, reads, keep }: { checkout: Checkout; place: Place; reads: TolerantReads; keep: Keep },
): Promise<ActionResult> {
  const { api, github, self, run, log } = environment;
  const settings = await reads.read("the configuration", () => readSettings(environment));
  const number = change.pullRequest?.number;
  const pull =
    number === undefined ? null : await reads.read("the pull request", () => fetchPull(api, number));
  const pullRequest = pull && toPullRequest(pull);
  if (pullRequest?.open === false) return stop(change, "CANCEL", "The pull request is closed.");
  if (pullRequest && pullRequest.head !== change.head)
    return stop(change, "CANCEL", "A newer push has replaced this one.");
  const comment = pull && github.ports(api, pull.number, self).board;
  const loaded = comment && (await loadComment(comment, reads));
  if (loaded?.ledger.off && loaded.commands.length === 0)
    return stop(change, "CANCEL", "Lateral is switched off for this pull request.");

  const name = place.own?.name ?? run.job;
  const baseName = pullRequest?.baseBranch ?? change.baseName;
  // Settings that could not be read may be the ones that switch it off.
  const resolves = settings?.config.resolveDependencies ?? false;
  const machine = await openMachine(
    environment,
    { ...change, baseName },
    { checkout, name, reads, keep, resolves },
  );
  const { checks, workspace, onEvent } = machine.ports;
  log.event({ type: "first-run", command: environment.inputs.command ?? name });
  const check = await checks.check({ commit: machine.tree.commit, changes: [] });
  if (check.result === "passed") return stop(change, "RETRY", LIKELY_FLAKE);
  try {
    await requireChecksReached(check, {
      workspace,
      names: SETTING_NAMES,
      others: [machine.baseCheck],
      onEvent,
    });
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    for (const line of screenful(error.output ?? "")) log.info(line);
    log.warning(capitalised(error.message));
    return stop(change, "WAIT", "The command did not get to its checks on a copy of the checkout.");
  }
  log.event(failureEvent(check));

  const past =
    pull && (await reads.read("the earlier pushes", () => readPast(environment, pull, place.own, check)));
  if (settings && pullRequest && comment && loaded && past) {
    const job = new FailedJob({ ...settings, pullRequest, machine, past, reads });
    return runOnPullRequest(
      { environment, job, model: environment.model },
      { comment, loaded, place, reads, keep },
    );
  }
  // Tokens are spent only under the repository's own limits, and on a pull request only where a ledger counts them.
  const model = settings && !change.pullRequest ? environment.model : null;
  const { config, personaFiles } = settings ?? NO_SETTINGS;
  const { personas } = withOwnPersonas(environment.personas, personaFiles);
  return runRoundAlone(environment, { ...change, baseName }, { machine, check, config }, { model, personas });
}

/** Faulty settings are treated like unreadable ones: the experiments need neither. */
async function readSettings({ api, personas }: ActionEnvironment): Promise<Settings> {
  const settings = gitHubSettings(api);
  const parsed = await settings.config();
  if (!parsed.ok)
    throw new Error(`${CONFIG_PATH} on the default branch is invalid. ${parsed.problems.join(" ")}`);
  const personaFiles = await settings.personaFiles();
  const { problems } = withOwnPersonas(personas, personaFiles);
  if (problems.length > 0) throw new Error(problems.join(" "));
  return { config: parsed.config, personaFiles };
}

/** A result that needed neither triage nor a round. */
function stop(change: TestedChange | null, directive: Directive, reason: string): ActionResult {
  return {
    pullRequest: change?.pullRequest?.number ?? null,
    head: change?.head ?? "",
    directive,
    reason,
    pattern: null,
    view: viewOfNothing(totalUsage([]), null),
    report: "",
    commentUrl: null,
  };
}
