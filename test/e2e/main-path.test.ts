import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import {
  byPersona,
  diffsIn,
  NEEDS_A_MODEL,
  PERSONAS,
  personaOf,
  pushOf,
  ROUNDED,
  replacing,
  scene,
} from "./scene.ts";

const STAYS_RED = "Math.ceil(Number(price) * 100) + 7";

/** Each persona signs its words, so that a leak into another's request can be seen. */
const signed = (name: string) => ({
  title: `title-by-${name}`,
  diagnosis: `diagnosis-by-${name}`,
  assumption: `assumption-by-${name}`,
});

function applyAndTest(gitDir: string, head: string, patch: string): string {
  const folder = mkdtempSync(join(tmpdir(), "lateral-apply-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  execFileSync("git", ["clone", "--quiet", gitDir, folder]);
  execFileSync("git", ["checkout", "--quiet", head], { cwd: folder });
  execFileSync("git", ["apply"], { cwd: folder, input: patch });
  return execFileSync(process.execPath, ["--test"], { cwd: folder, encoding: "utf8", env: {} });
}

test("a stuck pull request gets one verified comment, which goes stale and then converges", async () => {
  const app = await scene({
    github: { maxPageSize: 2, steadyScript: undefined },
    model: byPersona({
      hacker: replacing(ROUNDED, signed("hacker")),
      researcher: replacing(ROUNDED, {
        ...signed("researcher"),
        questions: ["Can a price have three decimals?"],
      }),
      architect: replacing(STAYS_RED, signed("architect")),
      contrarian: {
        json: {
          ...signed("contrarian"),
          edits: [{ path: "test/cart.test.js", search: 'test("adds up', replace: 'test.skip("adds up' }],
        },
      },
    }),
  });

  // Two red pushes post nothing.
  const pull = await app.open();
  await app.say(pull, "discussion-by-alice: I blame the cart.");
  await app.push(pull, SAMPLE_PUSHES[1]);
  expect(app.lastDirective()).toBe("CONTINUE");
  expect(app.writes()).toEqual([]);
  expect(app.modelRequests).toEqual([]);

  // The third posts one comment.
  await app.push(pull, SAMPLE_PUSHES[2]);
  expect(app.decisions.map(({ directive }) => directive)).toEqual(
    expect.arrayContaining(["UNSTUCK", "EVALUATE"]),
  );
  expect(
    app
      .writes()
      .filter(({ method, route }) => method === "POST" && route.endsWith("{issue_number}/comments")),
  ).toHaveLength(1);
  const comment = app.comment(pull);
  expect(comment).toMatch(/^### Lateral: 2 verified ways forward\n/);
  expect(comment).toContain("the last 3 pushes failed the same way");
  expect(comment).toContain("Can a price have three decimals?");
  expect(await app.scratchRefs()).toEqual([]);

  // Two personas with one patch are credited together, and the patch is gated once.
  expect(comment).toMatch(/\*\*1\. title-by-hacker\*\* · Hacker \+ Researcher/);
  expect(comment.match(/^#### In `src\/money\.js`/gm)).toHaveLength(1);
  const rounded = app.ledger(pull).candidates.filter(({ patch }) => patch?.includes(ROUNDED));
  expect(rounded).toHaveLength(1);
  expect(app.gateRuns().filter(({ title }) => title.includes(rounded[0].key))).toHaveLength(2);

  // What is shown applies with git and passes. What stayed red or cheated was never in any version of the comment.
  const diffs = diffsIn(comment);
  expect(diffs).toHaveLength(2);
  expect(diffs[0]).toContain(`+  return ${ROUNDED};`);
  for (const diff of diffs)
    expect(applyAndTest(app.repo.gitDir, pull.head, diff)).toMatch(/pass 3\n.*fail 0/);
  const versions = app.writes().flatMap(({ body }) => body?.body ?? []);
  expect(versions.length).toBeGreaterThan(2);
  for (const version of versions) {
    expect(version).not.toContain(STAYS_RED);
    expect(version).not.toContain("test.skip");
  }
  expect(comment).toMatch(/title-by-architect\*\* · Architect · \[stayed red\]/);
  expect(comment).toMatch(/title-by-contrarian\*\* · Contrarian · rejected: test\/cart\.test\.js/);
  expect(app.ledger(pull).candidates.filter(({ patch }) => patch !== null)).toHaveLength(2);

  // All five got the same briefing, and nothing of the discussion.
  expect(app.modelRequests.map(personaOf).sort()).toEqual(PERSONAS);
  const briefings = app.modelRequests.map(({ text }) => text.split("# Your way of thinking")[0]);
  expect(new Set(briefings).size).toBe(1);
  expect(briefings[0]).toContain("'24.98' !== '24.99'");
  expect(briefings[0]).toContain("Use trunc instead of floor");
  expect(briefings[0]).not.toContain("discussion-by-alice");

  // Every event again, also to an App that has just started: no write and no model request.
  const before = [app.writes().length, app.modelRequests.length];
  for (const delivery of [...app.github.deliveries])
    expect((await app.github.redeliver(delivery)).status).toBe(200);
  await app.settle();
  await app.restart();
  await app.nudge();
  expect([app.writes().length, app.modelRequests.length]).toEqual(before);

  // A new push marks the ideas stale. The same failure buys no second round.
  const verifiedOn = pull.head.slice(0, 7);
  await app.push(pull, pushOf("Math.floor(price * 100)"));
  expect(app.comment(pull)).toContain(`**Stale:** the ideas below were verified on \`${verifiedOn}\``);
  expect(app.comment(pull)).not.toMatch(/✅|\/lateral apply|verified ways/);
  expect(app.modelRequests).toHaveLength(5);

  // A fifth red push edits the one comment too.
  await app.push(pull, pushOf("Math.trunc(price * 100)"));
  expect(app.comment(pull)).toContain(`the head is now \`${pull.head.slice(0, 7)}\``);

  // A green push converges.
  await app.push(pull, pushOf(ROUNDED));
  expect(app.lastDirective()).toBe("CONVERGE");
  expect(app.comment(pull)).toBe(`✅ **Lateral:** the checks pass on \`${pull.head.slice(0, 7)}\`.`);
  expect(await app.scratchRefs()).toEqual([]);
});

test("no request holds another persona's words, through lookups and a second generation", async () => {
  const app = await scene({
    files: { "docs/prices.md": "needle: prices have two decimals\n" },
    model: (request) => {
      const name = personaOf(request);
      const evolving = request.text.includes("# Your earlier attempts");
      if (evolving)
        return name === "researcher"
          ? replacing(ROUNDED, signed(name))
          : { json: { ...signed(name), edits: [] } };
      if (request.body.messages.length === 2) {
        return { json: { read: ["package.json", `read-by-${name}`], grep: ["needle:"], ...signed(name) } };
      }
      return replacing(
        name === "hacker" || name === "architect" ? "1 /* shared */" : `2 /* code-by-${name} */`,
        signed(name),
      );
    },
  });
  const pull = await app.stuck(NEEDS_A_MODEL);

  expect(app.decisions.map(({ directive }) => directive)).toContain("EVOLVE");
  expect(app.comment(pull)).toContain("**1. title-by-researcher** · Researcher");
  expect(app.modelRequests).toHaveLength(15);
  for (const request of app.modelRequests) {
    for (const other of PERSONAS.filter((name) => name !== personaOf(request))) {
      expect(request.text.toLowerCase()).not.toContain(other);
    }
  }
  const [, looked, evolved] = app.modelRequests.filter((request) => personaOf(request) === "researcher");
  expect(looked.text).toContain("docs/prices.md\n1|needle: prices have two decimals");
  expect(looked.text).toContain('"name": "shop"');
  expect(evolved.text).toContain("+  return 2 /* code-by-researcher */;");
  expect(evolved.text).toMatch(/Result: failed\..*'0\.04' !== '24\.99'/s);
});

test("a green push in the middle of a round stops it, and leaves no scratch ref", async () => {
  const app = await scene({ model: () => replacing(ROUNDED) });
  app.github.holdRuns((run) => run.event === "workflow_dispatch" && !run.title.includes("control"));
  const pull = await app.stuck();
  expect(app.comment(pull)).toContain("Running CI on 3 ideas");
  expect(diffsIn(app.comment(pull))).toEqual([]);
  expect(await app.scratchRefs()).toHaveLength(4);
  expect(await app.repo.refs("refs/heads/")).toEqual(["refs/heads/discount-codes", "refs/heads/main"]);

  await app.push(pull, pushOf(ROUNDED));
  expect(app.lastDirective()).toBe("CONVERGE");
  expect(app.comment(pull)).not.toContain("\n");
  expect(await app.scratchRefs()).toEqual([]);
  expect(app.gateRuns().map(({ conclusion }) => conclusion)).toEqual([
    "failure",
    "cancelled",
    "cancelled",
    "cancelled",
  ]);
});

test("a webhook with a wrong signature is refused", async () => {
  const app = await scene();
  const { event, payload } = app.github.deliveries.at(-1);
  const response = await fetch(app.webhookUrl(), {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "x-github-event": event,
      "x-github-delivery": "forged",
      "x-hub-signature-256": `sha256=${"0".repeat(64)}`,
    },
    body: JSON.stringify(payload),
  });
  expect(response.status).toBe(400);
});
