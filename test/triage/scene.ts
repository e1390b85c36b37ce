import { expect, onTestFinished } from "vitest";
import { type Fleet, type FleetOptions, type FleetPull, startFleet } from "../fleet/fleet.ts";
import { FIX } from "../fleet/shop.ts";

export const settings = (text: string) => ({ ".github/lateral.yml": text });

/** Pull requests that have had all their pushes, each in a repository of its own. Default: stuck ones. */
export async function fleetOf(size: number, options: Partial<FleetOptions> = {}): Promise<Fleet> {
  const fleet = await startFleet({
    repositories: size,
    pullRequests: size,
    installations: 1,
    seed: 1,
    faultRate: 0,
    kinds: ["stuck"],
    ...options,
  });
  onTestFinished(async () => {
    await fleet.close();
    expect(fleet.github.violations).toEqual([]);
  });
  await fleet.play();
  await fleet.github.idle();
  return fleet;
}

/** All that a person or a later tick could notice, in terms that are the same for every pull request. */
export function outcomeOf(fleet: Fleet, pull: FleetPull) {
  const state = fleet.stateOf(pull);
  const { ledger, ...traces } = fleet.tracesOn(pull);
  const { git } = state.repository;
  const round = ledger?.rounds.at(-1);
  let commitsOfLateral = 0;
  for (let at = git.commit(state.head); at.message.includes("Lateral"); at = git.commit(at.parents[0])) {
    commitsOfLateral += 1;
  }
  const [own] = state.comments.filter(({ user }) => user === fleet.github.app.login);
  return {
    comments: traces.comments,
    reviewComments: traces.reviewComments,
    remembered: traces.remembered,
    scratchRefs: traces.scratchRefs,
    dispatches: traces.dispatches,
    duplicateDispatches: traces.duplicateDispatches,
    reruns: traces.reruns,
    commitsOfLateral,
    acknowledged: state.comments
      .filter((comment) => comment !== own)
      .map(({ reactions }) => reactions.map(({ content }) => content)),
    showsFix: own?.body.includes(FIX),
    scratch: ledger?.scratch,
    ends: ledger?.rounds.map(({ end }) => end?.kind),
    attempts: round?.attempts.map(({ persona, outcome }) => `${persona} ${outcome}`),
    findings: round?.findings.map(({ text }) => text),
    runsCounted: round?.usage.runs,
    verdicts: ledger?.candidates.map(({ title, verdict }) => `${title}: ${verdict?.kind}`),
    ideas: ledger?.candidates
      .filter(({ number }) => number)
      .map(({ number, patch, caveats }) => ({ number, patch, caveats })),
  };
}
