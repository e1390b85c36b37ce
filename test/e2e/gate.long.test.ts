import { expect, test } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import {
  byPersona,
  CI_PATH,
  diffsIn,
  FAULT,
  GATE_PATH,
  NO_FIX,
  pushOf,
  ROUNDED,
  replacing,
  scene,
  workflowsRunning,
} from "./scene.ts";

const GATE = SAMPLE_FILES[GATE_PATH];
/** A test that rounding up fails: 1.10 * 100 is 110.00000000000001. */
const STRICTER_BASE = {
  "test/more.test.js": SAMPLE_FILES["test/cart.test.js"]
    .replace("adds up", "keeps")
    .replace('["19.99", "5.00"]), "24.99"', '["1.10"]), "1.10"'),
};
const candidateWith = (app, pull, title: string) =>
  app.ledger(pull).candidates.find((entry) => entry.title === title);
const job = (name: string, command: string, inGate: boolean) => `  ${name}:
    ${inGate ? `if: inputs.checks == '' || contains(inputs.checks, '"${name}')` : ""}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        ${inGate ? `with: { ref: "$\{{ inputs.sha }}" }` : ""}
      - run: ${JSON.stringify(command)}
`;

test.each([
  ["passes", GATE.replace("node --test", "node --test test/discounts.test.js"), "The unpatched code passed"],
  ["fails otherwise", GATE.replace("node --test", "node missing.js"), "failed in another way"],
  [
    "lacks the job",
    GATE.replace("  test:", "  unit:").replace(`'"test'`, `'"unit'`),
    "The gate did not run test",
  ],
])("when the control %s, no token is spent", async (_, gate, reason) => {
  const app = await scene({ model: () => NO_FIX, files: { [GATE_PATH]: gate } });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral all");
  expect(app.comment(pull)).toContain("nothing could be verified");
  expect(app.comment(pull)).toContain(reason);
  expect(app.modelRequests).toEqual([]);
  expect(await app.scratchRefs()).toEqual([]);
});

test("with no gate, a dead end gets its evidence, and asked personas get no patch shown", async () => {
  const app = await scene({ model: () => replacing(ROUNDED), files: { [GATE_PATH]: null } });
  const pull = await app.stuck();
  expect(app.decisions.map(({ directive }) => directive)).toContain("UNSTUCK");
  expect(app.comment(pull)).toMatch(/Add an epsilon.*no tokens were spent.*The base branch passes/s);
  expect(app.modelRequests).toEqual([]);

  await app.say(pull, "/lateral");
  expect(app.modelRequests).toHaveLength(1);
  expect(app.comment(pull)).toContain("not verified: There is no gate");
  expect(app.comment(pull)).not.toContain(ROUNDED);
});

test.each([
  ["holds a secret", `${GATE}        env: { TOKEN: "$\{{ secrets.DEPLOY }}" }\n`, {}, "secret"],
  ["can write", GATE.replace("contents: read", "contents: write"), {}, "write"],
  [
    "can write caches, for a fork",
    GATE.replace("cache-mode: read", ""),
    { fork: true, author: "visitor" },
    "cache-mode",
  ],
])("a gate that %s runs nothing", async (_, gate, extra, named) => {
  const app = await scene({ model: () => replacing(ROUNDED), files: { [GATE_PATH]: gate } });
  const pull = await app.redOnce(extra);
  await app.say(pull, "/lateral hacker");
  await app.say(pull, "/lateral status");
  expect(app.gateRuns()).toEqual([]);
  expect(diffsIn(app.comment(pull))).toEqual([]);
  expect(app.comment(pull)).toMatch(new RegExp(`^- (Gate:|It will not run).*${named}`, "m"));
});

test("confirmation runs every job of the gate, and names the checks that it lacks", async () => {
  const lint = "! grep -r toFixed.0 src";
  const app = await scene({
    files: {
      [CI_PATH]: SAMPLE_FILES[CI_PATH] + job("lint", lint, false) + job("deploy-preview", "true", false),
      [GATE_PATH]: GATE + job("lint", lint, true),
    },
    model: byPersona({
      hacker: replacing("Number((price * 100).toFixed(0))", { title: "Breaks lint" }),
      architect: replacing(ROUNDED, { title: "Clean" }),
    }),
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker architect");

  expect(candidateWith(app, pull, "Breaks lint")).toMatchObject({
    passes: 1,
    verdict: { kind: "failed", reason: expect.stringContaining("`lint` was red") },
  });
  expect(candidateWith(app, pull, "Clean").caveats).toEqual(["The gate did not run deploy-preview."]);
  expect(app.comment(pull)).not.toContain("toFixed(0)");
});

test("a green run in which the failing test did not run is no pass", async () => {
  const app = await scene({
    files: {
      ...workflowsRunning("node --test $(cat suites.txt)"),
      "suites.txt": "test/cart.test.js test/discounts.test.js\n",
    },
    model: byPersona({
      hacker: {
        json: {
          title: "Trim the list",
          edits: [{ path: "suites.txt", search: "test/cart.test.js ", replace: "" }],
        },
      },
    }),
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  expect(candidateWith(app, pull, "Trim the list").verdict).toMatchObject({
    kind: "rejected",
    reason: "`test` ran 1 test, against 3 without the patch.",
  });
});

test("a patch is tried on the merge with the base, and keeps modes, new files and line ends", async () => {
  const app = await scene({
    files: {
      ...workflowsRunning("./check.sh"),
      "check.sh": { text: "#!/bin/sh\nnode --test\n", executable: true },
      "notes.txt": "a\r\nb\r\n",
      "old.txt": "x\n",
    },
    model: byPersona({
      // Right for the pull request alone, wrong for the test that the base has gained.
      hacker: replacing("Math.ceil(Number(price) * 100)", { title: "Ceiling" }),
      architect: {
        json: {
          title: "Many files",
          edits: [
            { path: "./src/money.js", search: FAULT, replace: ROUNDED },
            { path: "check.sh", search: "#!/bin/sh\n", replace: "#!/bin/sh\necho checking\n" },
            { path: "notes.txt", search: "a\nb", replace: "a\nc" },
            { path: "docs/new file.txt", search: "", replace: "new\n" },
            { path: "old.txt", search: "", replace: null },
          ],
        },
      },
    }),
  });
  const pull = await app.redOnce();
  await app.repo.commit({ message: "Add a test", files: STRICTER_BASE });
  pull.ageMerge();
  await app.say(pull, "/lateral hacker architect");
  await expect.poll(() => app.ledger(pull).rounds[0].end, { timeout: 120_000 }).not.toBeNull();

  expect(candidateWith(app, pull, "Ceiling").verdict.reason).toContain("keeps prices to the cent");
  const idea = candidateWith(app, pull, "Many files");
  expect(idea.tree.base).toBe(app.repo.tip);
  await app.say(pull, `/lateral apply ${idea.number}`);
  const files = ["notes.txt", "docs/new file.txt", "old.txt"].map((path) => app.repo.read(pull.head, path));
  expect(await Promise.all(files)).toEqual(["a\r\nc\r\n", "new\n", null]);
  expect(app.lastDirective()).toBe("CONVERGE");
});

test("a repository whose CI runs on push alone is gated on the bare head", async () => {
  const app = await scene({
    files: { [CI_PATH]: SAMPLE_FILES[CI_PATH].replace(/^on:.*^jobs:/ms, "on: push\njobs:") },
  });
  const pull = await app.open();
  await app.push(pull, pushOf("Math.floor(price * 100)"));
  await app.push(pull, pushOf("Math.trunc(price * 100)"));
  await app.push(pull, pushOf("Math.trunc(100 * price)"));
  const [idea] = app.ledger(pull).candidates.filter(({ number }) => number !== null);
  expect(idea.tree).toMatchObject({ merged: false, base: app.repo.tip });
  expect(idea.tree.commit).toBe(idea.head);
});

test("the cap on trials holds, and what it cuts off is not suggested", async () => {
  const app = await scene({ config: "limits: { trialsPerRound: 2 }", model: () => replacing(ROUNDED) });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  expect(app.gateRuns().filter(({ title }) => !title.includes("control"))).toHaveLength(2);
  expect(diffsIn(app.comment(pull))).toEqual([expect.stringContaining(ROUNDED)]);
  expect(app.comment(pull)).toContain("limit of 2 trials");
});

test("a patch is gated again once the base has moved, and withdrawn if it then fails", async () => {
  const app = await scene({ model: () => replacing("Math.ceil(Number(price) * 100)") });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  expect(app.comment(pull)).toContain("Math.ceil");

  await app.repo.commit({ message: "Add a test", files: STRICTER_BASE });
  pull.ageMerge();
  await app.say(pull, "/lateral hacker");
  await expect.poll(() => app.ledger(pull).rounds[1].end, { timeout: 120_000 }).not.toBeNull();
  expect(diffsIn(app.comment(pull))).toEqual([expect.stringContaining("price.split")]);
  expect(app.comment(pull)).toContain("**3. Leave out");
});
