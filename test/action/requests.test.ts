import { expect, test } from "vitest";
import { SAMPLE_FILES, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { parseInputs } from "../../src/entry/action/inputs.ts";
import { runTriage } from "../../src/entry/action/triage/run-triage.ts";
import { builtInPersonas } from "../../src/library/built-in-personas.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { GitHubConnector } from "../../src/platforms/github/connect.ts";
import { toolkitClient } from "../../src/platforms/github/toolkit-client.ts";
import { byPersona, CI_PATH, PERSONAS, pushOf, ROUNDED, replacing } from "../e2e/scene.ts";
import { pointToolkitAt, WORKFLOW_LOGIN, workflowToken } from "./run-action.ts";
import { actionScene } from "./scene.ts";

const MINUTE = 60_000;
const FORK = { fork: true, author: "visitor" };

type Scene = Awaited<ReturnType<typeof actionScene>>;

/** Both jobs of the triage workflow, each from a cold start. */
async function workflow(scene: Scene) {
  const found = await scene.run(scene.ciEnded(), { "find-only": true });
  const [number] = JSON.parse(found.outputs["pull-requests"]);
  return (await scene.run(scene.ciEnded(), { "pull-request": number })).outputs;
}

async function expectAtMost(most: number, { github }: Scene, annotate) {
  await annotate(`${github.requests.length} requests`);
  const routes = Map.groupBy(github.requests, ({ route }) => route);
  const tally = [...routes].map(([route, { length }]) => `${length} ${route}`).join("\n");
  expect(github.requests.length, tally).toBeLessThanOrEqual(most);
}

test.for([
  ["branch", {}],
  ["fork", FORK],
])("a green run on a %s takes at most 7 requests", async ([, from], { annotate }) => {
  const scene = await actionScene();
  await scene.open([pushOf(ROUNDED)], from);
  expect((await workflow(scene)).directive).toBe("CONVERGE");
  await expectAtMost(7, scene, annotate);
});

test("a first red push takes at most 25", async ({ annotate }) => {
  const scene = await actionScene();
  await scene.open([SAMPLE_PUSHES[0]], FORK);
  expect((await workflow(scene)).directive).toBe("CONTINUE");
  await expectAtMost(25, scene, annotate);
});

test("judging five pushes with 200 red legs each takes at most 60", async ({ annotate }) => {
  const legs = JSON.stringify(Array.from({ length: 200 }, (_, leg) => leg));
  const ci = SAMPLE_FILES[CI_PATH].replace("    steps:", `    strategy: { matrix: { leg: ${legs} } }\n$&`);
  const scene = await actionScene({ files: { [CI_PATH]: ci } });
  // On a fork the judgement is posted and no round starts, so the count is that of the judging.
  await scene.open(
    [1, 2, 3, 4, 5].map((step) => pushOf(`Math.trunc(price * 100 + 1e-${step}0)`)),
    FORK,
  );
  expect(
    scene.repo.runs.flatMap(({ jobs }) => jobs).filter((job) => job.conclusion === "failure"),
  ).toHaveLength(1_000);
  expect(await workflow(scene)).toMatchObject({ directive: "UNSTUCK", pattern: "spinning" });
  await expectAtMost(60, scene, annotate);
});

/** Time passes only in `sleep`, and each run of the gate takes ten minutes of it. */
function tenMinuteCi({ github }: Scene) {
  let time = Date.now();
  let holds: { release(): void; due: number }[] = [];
  const holdNewRuns = () => {
    const hold = { due: time + 10 * MINUTE, release: github.holdRuns(() => holds.at(-1) === hold) };
    holds.push(hold);
  };
  holdNewRuns();
  return {
    now: () => time,
    async sleep(milliseconds: number) {
      time += milliseconds;
      for (const { release, due } of holds) if (due <= time) release();
      holds = holds.filter(({ due }) => due > time);
      holdNewRuns();
      await github.idle();
    },
  };
}

test("a whole round with five pushes, five patches and ten-minute CI takes at most 250", async ({
  annotate,
}) => {
  const scene = await actionScene({
    model: byPersona({
      hacker: replacing(ROUNDED),
      architect: replacing("Math.round(price * 100)"),
      researcher: replacing("Number((price * 100).toFixed(0))"),
      contrarian: replacing("Math.floor(price * 100)"),
      simplifier: replacing("Math.trunc(price * 100)"),
    }),
  });
  await scene.open([
    pushOf("Math.floor(+price * 100)"),
    pushOf("Math.trunc(+price * 100)"),
    ...SAMPLE_PUSHES,
  ]);
  pointToolkitAt(scene.github.url);
  const token = workflowToken(scene.github);
  const clock = tenMinuteCi(scene);
  const started = clock.now();
  const inputs = parseInputs((name) => (name === "github-token" ? token : ""));
  const github = new GitHubConnector();
  const warnings: string[] = [];

  const result = await runTriage(
    {
      inputs,
      github,
      api: github.api(toolkitClient(token, expect.fail), { owner: "acme", repo: "shop" }),
      self: { login: WORKFLOW_LOGIN, personas: PERSONAS, startsCi: false },
      model: modelFromEnvironment({ OPENAI_BASE_URL: scene.model.url, LATERAL_MODEL: "scripted" }),
      personas: builtInPersonas(),
      deadline: started + inputs["timeout-minutes"] * MINUTE,
      ...clock,
      log: {
        info() {},
        warning: (message) => void warnings.push(message),
        event: ({ type, message }) => void (type === "warning" && warnings.push(message)),
      },
    },
    1,
  );
  expect(warnings).toEqual([]);
  expect(result.view.rounds.map(({ end }) => end?.kind)).toEqual(["finished"]);
  expect(
    result.view.candidates.filter(({ verdict }) => verdict?.kind === "verified").length,
  ).toBeGreaterThanOrEqual(3);
  expect(clock.now() - started).toBeGreaterThanOrEqual(30 * MINUTE);
  await expectAtMost(250, scene, annotate);
});
