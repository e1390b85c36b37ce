import { CONFIG_PATH, DEFAULT_CONFIG } from "../../../core/config.ts";
import { emptyLedger } from "../../../core/ledger.ts";
import type { Subject } from "../../../core/ports.ts";
import { personasNamed, withOwnPersonas } from "../../../personas/personas.ts";
import { fetchPull, toPullRequest } from "../../../platforms/github/pull.ts";
import type { Directive } from "../../../triage/plan.ts";
import type { Checkout } from "../../../workspace/checkout.ts";
import { checkAt } from "../../../workspace/ports/subject.ts";
import { type Keep, withCleanup } from "../../signals.ts";
import type { ActionEnvironment } from "../environment.ts";
import type { ActionResult } from "../result.ts";
import { bridgeCommits, findTree, holdsHead } from "./commits.ts";
import { FailedJob, type Settings } from "./failed-job.ts";
import { MemoryBoard } from "./memory-board.ts";
import { readPast, withoutPast } from "./past.ts";
import { loadComment, runOnPullRequest } from "./pull-request.ts";
import { runEngine } from "./round.ts";
import { TolerantReads } from "./tolerant-reads.ts";
import { commitOf, pullRequestOf, refusalOf, type TestedChange } from "./trigger.ts";
import { findPlace, type Place, waitForLeader } from "./turn.ts";
import { openJobsCheckout, openLab } from "./workplace.ts";

const LIKELY_FLAKE =
  "The command passed on a copy of the checkout, so the job's failure is likely a flake, or came from another step. The job is still red: re-run it.";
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
    const isBound = proposed !== null && (await holdsHead(checkout, proposed.pullRequest.head));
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
  const { api, github, self, run, log, deadline, now } = environment;
  const { number, head } = change.pullRequest;
  const { subject, board: comment } = github.ports(api, number, self);
  const settings = await reads.read("the configuration", () => readSettings(subject, environment));
  const pull = number > 0 ? await reads.read("the pull request", () => fetchPull(api, number)) : null;
  const pullRequest = pull ? toPullRequest(pull) : change.pullRequest;
  if (!pullRequest.open) return stop(change, "CANCEL", "The pull request is closed.");
  if (pullRequest.head !== head) return stop(change, "CANCEL", "A newer push has replaced this one.");
  const loaded = pull && (await loadComment(comment, reads));
  if (loaded?.ledger.off && loaded.commands.length === 0)
    return stop(change, "CANCEL", "Lateral is switched off for this pull request.");

  const tree = await findTree(checkout, change, api, reads);
  const outOfTime = AbortSignal.timeout(Math.max(0, Math.round(deadline - now())));
  const lab = await openLab(environment, checkout, { name: place.own?.name ?? run.job, outOfTime, keep });
  const commits = bridgeCommits(
    checkout,
    lab,
    { tree, baseBranch: pullRequest.baseBranch },
    { api, reads, log },
  );
  log.info("Running the command on a copy of the checkout.");
  const check = await checkAt(commits.lab, tree.commit);
  if (check.result === "passed") return stop(change, "RETRY", LIKELY_FLAKE);

  const past =
    pull && (await reads.read("the earlier pushes", () => readPast(environment, pull, place.own, check)));
  const job = new FailedJob({
    ...(settings ?? NO_SETTINGS),
    pullRequest,
    tree,
    commits,
    past: past ?? withoutPast({ sha: head, title: pullRequest.title }, check),
    reads,
  });
  const setup = { environment, job, model: environment.model, outOfTime };
  if (settings && loaded && past) return runOnPullRequest(setup, { comment, loaded, place, reads, keep });

  // With no history or settings to judge by, the step is taken as a `/lateral`, and only its summary is written.
  const mayAsk = settings !== null && number === 0;
  const cast = withOwnPersonas(environment.personas, (settings ?? NO_SETTINGS).personaFiles).personas;
  const named = personasNamed(mayAsk ? environment.inputs.personas : [], cast);
  if (typeof named === "string") log.warning(`In the input personas, ${named}`);
  const personas = typeof named === "string" ? [] : named;
  const board =
    job.config.mode === "on-command"
      ? new MemoryBoard(emptyLedger(), [])
      : MemoryBoard.asking({ kind: "think", personas, hint: null });
  const result = await runEngine({ ...setup, board, model: mayAsk ? setup.model : null });
  return result.directive === "UNSTUCK" ? { ...result, reason: "The command fails on a copy too." } : result;
}

/** Faulty settings are treated like unreadable ones: the experiments need neither. */
async function readSettings(subject: Subject, { personas }: ActionEnvironment): Promise<Settings> {
  const parsed = await subject.config();
  if (!parsed.ok)
    throw new Error(`${CONFIG_PATH} on the default branch is invalid. ${parsed.problems.join(" ")}`);
  const personaFiles = (await subject.personaFiles?.()) ?? NO_SETTINGS.personaFiles;
  const { problems } = withOwnPersonas(personas, personaFiles);
  if (problems.length > 0) throw new Error(problems.join(" "));
  return { config: parsed.config, personaFiles };
}

/** A result for which the engine was not needed. */
function stop(change: TestedChange | null, directive: Directive, reason: string): ActionResult {
  return {
    pullRequest: change?.pullRequest.number || null,
    head: change?.pullRequest.head ?? "",
    directive,
    reason,
    pattern: null,
    ledger: emptyLedger(),
    report: "",
    commentUrl: null,
    failures: [],
  };
}
